"""How much one request may hold. docs/http-api.md states each limit."""

#: In bytes: a JSON body, a file, and a JSON body with a file and its passages in it.
LARGEST_JSON, LARGEST_FILE, LARGEST_JSON_WITH_FILE = 16_000_000, 50_000_000, 100_000_000
#: In characters: the text of one request, and the prose of a file that is opened for proofreading.
LONGEST_TEXT, LONGEST_DOCUMENT = 1_000_000, 2_000_000
#: The entries of a word list, and the characters of a reading whose stem is asked for.
MOST_ENTRIES, LONGEST_WORD = 20_000, 200


def largest_body(path: str) -> int:
    """The most bytes that a request to this path may send."""
    by_path = {
        "/api/convert": LARGEST_FILE,
        "/api/passages/read": LARGEST_FILE,
        "/api/passages/write": LARGEST_JSON_WITH_FILE,
    }
    return by_path.get(path, LARGEST_JSON)
