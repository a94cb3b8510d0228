"""Measures translators: BLEU, whether alignments match the textbook's, and how soft they are.

usage: translation_quality.py build/attnlab DEV.tsv MODEL...

Needs sacrebleu. DEV.tsv has an English sentence, a tab and a French translation on each line.
"""

import argparse
import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import sacrebleu

LONG_SENTENCE_WORDS = 10
WORD_START = "▁"


@dataclass
class Alignment:
    """One sentence's attention weights: a row for each piece written, a column for each piece read."""

    written: list[str]
    read: list[str]
    weights: list[list[float]]


def read_references(path: Path) -> dict[str, list[str]]:
    references = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        english, french = line.split("\t")[:2]
        references[english].append(french)
    return references


def read_lexicon() -> dict[str, set[str]]:
    lines = Path(__file__).with_name("content_words.txt").read_text(encoding="utf-8").splitlines()
    entries = (entry.split() for line in lines if not line.startswith("#") for entry in line.split(","))
    return {english: set(french) for english, *french in entries}


def output_of(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def bleu(translations: dict[str, str], references: dict[str, list[str]]) -> float:
    """Lower-cased, with every translation of a sentence as a reference."""
    lists = [references[english] for english in translations]
    # Repeating a sentence's first reference fills the streams without changing its score.
    streams = [[each[i] if i < len(each) else each[0] for each in lists] for i in range(max(map(len, lists)))]
    return float(sacrebleu.corpus_bleu(list(translations.values()), streams, lowercase=True).score)


def clarity(alignment: Alignment) -> float:
    """By which the program picks the head of a transformer that it shows first."""
    return sum(max(column) for column in list(zip(*alignment.weights, strict=True))[:-1])


def align(program: str, model: str, sentence: str) -> Alignment | None:
    sites = json.loads(output_of([program, "run", "--model", model, "--text", sentence, "--json"]))["sites"]
    found = [
        Alignment(site["queries"], site["keys"], site["weights"])
        for site in sites
        if not site["name"].startswith(("encoder/", "decoder/"))
    ]
    return max(found, key=clarity, default=None)


def words_of(pieces: list[str]) -> list[tuple[str, list[int]]]:
    """Each word, lower-cased and without an elided article, with the positions of its pieces."""
    words: list[tuple[str, list[int]]] = []
    for position, piece in enumerate(pieces):
        if words and (piece[0].isalpha() or piece[0] in "'-"):
            words[-1] = (words[-1][0] + piece, [*words[-1][1], position])
        else:
            words.append((piece.removeprefix(WORD_START), [position]))
    return [(text.lower().removeprefix("l'").removeprefix("d'"), positions) for text, positions in words]


def textbook_hits(alignment: Alignment, lexicon: dict[str, set[str]]) -> list[bool]:
    """For each listed word that is once in the source and once in the output: is it looked at hardest?"""
    read = words_of(alignment.read)
    written = words_of(alignment.written)
    hits = []
    for english, columns in read:
        matches = [rows for french, rows in written if french in lexicon.get(english, ())]
        if len(matches) == 1 and sum(word == english for word, _ in read) == 1:
            totals = [sum(column) for column in zip(*(alignment.weights[row] for row in matches[0]), strict=True)]
            hits.append(totals.index(max(totals)) in columns)
    return hits


def swapped_phrases() -> list[str]:
    """Sentences in which French puts the adjective after the noun."""
    frames = ["I have a {}.", "She saw a {}.", "The {} is here.", "a {}"]
    colours = ["black", "white", "red", "blue", "green"]
    nouns = ["cat", "dog", "car", "house", "dress", "book"]
    return [frame.format(f"{colour} {noun}") for frame in frames for colour in colours for noun in nouns]


def report(program: str, model: str, references: dict[str, list[str]]) -> str:
    output = output_of([program, "translate", "--model", model], "\n".join(references) + "\n")
    translations = dict(zip(references, output.splitlines(), strict=True))
    long = {english: french for english, french in translations.items() if len(english.split()) >= LONG_SENTENCE_WORDS}
    cells = [model, f"{bleu(translations, references):.1f}", f"{bleu(long, references):.1f}"]
    if align(program, model, "Hello.") is None:
        return " | ".join(cells)

    lexicon = read_lexicon()
    held_out = [found for sentence in references if (found := align(program, model, sentence))]
    phrases = [found for sentence in swapped_phrases() if (found := align(program, model, sentence))]
    for alignments in (held_out, phrases):
        hits = [hit for alignment in alignments for hit in textbook_hits(alignment, lexicon)]
        cells.append(f"{mean(hits):.1%} of {len(hits)}" if hits else "no listed word")
    cells.append(f"{mean(max(row) for alignment in held_out for row in alignment.weights):.2f}")
    return " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("pairs", type=Path)
    parser.add_argument("models", nargs="+")
    arguments = parser.parse_args()
    references = read_references(arguments.pairs)
    print("model | BLEU | BLEU, long | aligned, held out | aligned, colour and noun | mean row maximum")
    for model in arguments.models:
        print(report(arguments.program, model, references), flush=True)


if __name__ == "__main__":
    main()
