from pathlib import Path
from runpy import run_path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
# Theano 1.0.5 does not build on Python 3.12, and needs the NumPy and setuptools of its day.
TRAIN = [
    "Theano==1.0.5",
    "Lasagne==0.1",
    "numpy>=1.23,<1.24",
    "scipy>=1.11,<1.12",
    "setuptools>=65.5,<66",
    "gensim>=4.4,<5",
    "onnx>=1.20",
    "threadpoolctl>=3",
    "matplotlib>=3.7",
]

setup(
    name="diacritizer",
    version=run_path(str(HERE / "diacritizer" / "version.py"))["__version__"],
    description="Restore the marks of Arabic text, and reproduce two papers on doing so",
    long_description=(HERE / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="MIT for the code, OFL-1.1 for the font. The model learnt from GPL-2 and CC BY-SA 4.0 text: see its card",
    license_files=["LICENSE", "docs/model-card.md", "diacritizer/server/page/fonts/OFL.txt"],
    python_requires=">=3.10",
    packages=find_packages(include=["diacritizer", "diacritizer.*"]),
    package_data={
        "": ["py.typed", "*.cl", "*.h", "*.toml", "*.txt", "*.onnx"],
        "diacritizer.server": ["page/*", "page/*/*"],
    },
    install_requires=[
        "anyio>=4.1",
        "click>=8.2",
        "fastapi>=0.162",
        "filelock>=3.16",
        "numpy>=1.23",
        "onnxruntime>=1.19",  # the first that imports under NumPy 2
        "pooch[progress]>=1.7",
        "pydantic>=2.10",
        "pyromark>=0.9.14",
        "requests>=2.30",
        "rich>=13",
        "starlette>=1.6",
        "tomli>=2; python_version < '3.11'",
        "urllib3>=2",  # the first that notices a download which is cut short
        "uvicorn>=0.54",
    ],
    extras_require={
        "train": [f"{package}; python_version < '3.12'" for package in TRAIN],
        "dev": [
            "arrand==0.2.0",
            "hmmlearn",
            "hypothesis",
            "ipykernel",
            "mypy",
            "nbclient",
            "playwright",
            "polib",
            "pysubs2",
            "pytest-xdist",
            "ruff",
        ],
    },
    entry_points={"console_scripts": ["diacritizer = diacritizer.cli.main:main"]},
    classifiers=[
        "Natural Language :: Arabic",
        "Programming Language :: Python :: 3",
        *(f"Programming Language :: Python :: 3.{minor}" for minor in range(10, 15)),
        "Topic :: Text Processing :: Linguistic",
        "Typing :: Typed",
    ],
)
