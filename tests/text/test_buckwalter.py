from diacritizer import from_buckwalter, to_buckwalter


def test_the_letters_of_loanwords_go_both_ways():
    assert from_buckwalter("Vydyw PJG") == "ڤيديو پچگ"
    assert to_buckwalter("ڤيديو پچگ JPG") == r"Vydyw PJG \J\P\G"
    assert from_buckwalter(r"\J\P\G") == "JPG"
