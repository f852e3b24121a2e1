"""Seeded programs in each language, and the disguises that a copier puts on them."""

import json
import random
import re
from dataclasses import dataclass

DISGUISES = ["renamed", "reformatted", "recommented", "reordered", "padded"]
WORDS = "total count best left right low high step size value item rest carry width score limit"
WORDS += " gap mid acc depth prev cur delta bound weight level span rank tally peak base cost"
OTHER_WORDS = "uno dos tres gato perro luna sol mar rio pan flor nube vaso mesa rojo azul"
OPERATORS = ["+", "-", "*", "/", "+", "-"]
COMPARISONS = ["<", ">", "<=", ">=", "==", "!="]


@dataclass
class Language:
    extension: str
    function: str = "int {0}(int *{1}, int {2}, int {3}) {{"
    say: str = 'printf("{0} %d\\n", {1});'
    top: str = ""
    bottom: str = ""
    comment: str = "// {0}"
    declare: str = "int {0} = {1};"
    assign: str = "{0} = {1};"
    result: str = "return {0};"
    when: str = "if ({0}) {{"
    otherwise: str = "} else {"
    count: str = "for (int {0} = {1}; {0} < {2}; {0}++) {{"
    repeat: str = "while ({0}) {{"
    end: str = "}"
    both: str = "&&"
    never: str = "false"


LANGUAGES = {
    "c": Language("c", top="#include <stdio.h>", never="0"),
    "cpp": Language(
        "cpp",
        "int {0}(std::vector<int>& {1}, int {2}, int {3}) {{",
        'std::cout << "{0} " << {1} << std::endl;',
        top="#include <iostream>\n#include <vector>",
    ),
    "java": Language(
        "java",
        "static int {0}(int[] {1}, int {2}, int {3}) {{",
        'System.out.println("{0} " + {1});',
        top="class Main {",
        bottom="}",
    ),
    "javascript": Language(
        "js",
        "function {0}({1}, {2}, {3}) {{",
        'console.log("{0}", {1});',
        declare="let {0} = {1};",
        count="for (let {0} = {1}; {0} < {2}; {0}++) {{",
    ),
    "python": Language(
        "py",
        "def {0}({1}, {2}, {3}):",
        'print("{0}", {1})',
        comment="# {0}",
        declare="{0} = {1}",
        assign="{0} = {1}",
        result="return {0}",
        when="if {0}:",
        otherwise="else:",
        count="for {0} in range({1}, {2}):",
        repeat="while {0}:",
        end="",
        both="and",
        never="False",
    ),
    "r": Language(
        "R",
        "{0} <- function({1}, {2}, {3}) {{",
        'cat("{0}", {1})',
        comment="# {0}",
        declare="{0} <- {1}",
        assign="{0} <- {1}",
        result="return({0})",
        count="for ({0} in seq({1}, {2})) {{",
        never="FALSE",
    ),
}


class Author:
    """One seed is one student's work. Disguises draw on other dice, so the work stays the same."""

    def __init__(self, seed, language="python", disguises=()):
        self.random, self.copier = random.Random(seed), random.Random(f"copy of {seed}")
        self.language, self.disguises = LANGUAGES[language], disguises
        self.names = {}

    def name(self):
        words = self.random.sample(WORDS.split(), self.random.choice([1, 1, 2]))
        name = "_".join(words)
        if name in self.names:
            return self.name()
        other = f"{self.copier.choice(OTHER_WORDS.split())}{len(self.names)}"
        self.names[name] = other if "renamed" in self.disguises else name
        return self.names[name]

    def value(self, known, depth=0):
        roll = self.random.random()
        if depth > 1 or roll < 0.25:
            return self.random.choice([*known, *known, str(self.random.randint(0, 99))])
        left, right = self.value(known, depth + 1), self.value(known, depth + 1)
        if roll < 0.4:
            return f"{self.list}[{left}]"
        if roll < 0.5:
            return f"{self.random.choice(['abs', 'round'])}({left})"
        text = f"{left} {self.random.choice(OPERATORS)} {right}"
        return f"({text})" if depth and roll < 0.75 else text

    def condition(self, known):
        tests = [
            f"{self.value(known, 1)} {self.random.choice(COMPARISONS)} {self.value(known, 1)}"
            for _ in range(self.random.choice([1, 1, 2]))
        ]
        return f" {self.language.both} ".join(tests)

    def nest(self, head, body, end=True):
        indent = "\t" if "reformatted" in self.disguises else "    "
        closing = [self.language.end] if end and self.language.end else []
        return [head, *(indent + line for line in body), *closing]

    def statement(self, known, depth):
        language, simple = self.language, ["declare", "assign", "store", "say"]
        kind = self.random.choice(simple + ["when", "choose", "count", "repeat"] * (depth < 2))
        if kind == "declare":
            value = self.value(known)
            known.append(self.name())
            return [language.declare.format(known[-1], value)]
        if kind == "assign":
            return [language.assign.format(self.random.choice(known), self.value(known))]
        if kind == "store":
            place = f"{self.list}[{self.value(known, 1)}]"
            return [language.assign.format(place, self.value(known))]
        if kind == "say":
            return [language.say.format(self.random.choice(WORDS.split()), self.value(known, 1))]
        if kind == "count":
            index = self.name()
            head = language.count.format(index, self.random.randint(0, 2), self.value(known, 1))
            return self.nest(head, self.block([*known, index], depth + 1))
        head = (language.repeat if kind == "repeat" else language.when).format(
            self.condition(known)
        )
        lines = self.nest(head, self.block([*known], depth + 1), end=kind != "choose")
        if kind == "choose":
            lines += self.nest(language.otherwise, self.block([*known], depth + 1))
        return lines

    def dead_code(self, known):
        name = f"spare{self.copier.randrange(10_000)}"
        unused = self.language.declare.format(name, f"{self.copier.choice(known)} + 1")
        never = self.nest(self.language.when.format(self.language.never), [unused])
        return self.copier.choice([[unused], never])

    def block(self, known, depth=0):
        lines = []
        for _ in range(self.random.randint(1, 2) if depth else 4):
            comment = " ".join(self.random.sample(WORDS.split(), 4))
            wanted = self.random.random() < 0.2
            if "recommented" in self.disguises:
                comment = " ".join(self.copier.sample(OTHER_WORDS.split(), 6))
                wanted = self.copier.random() < 0.5
            lines += [self.language.comment.format(comment)] * wanted
            if "padded" in self.disguises and self.copier.random() < 0.3:
                lines += self.dead_code(known)
            lines += self.statement(known, depth)
        return lines

    def function(self):
        name, self.list, *known = (self.name() for _ in range(4))
        head = self.language.function.format(name, self.list, *known)
        body = self.block(known)
        text = "\n".join(self.nest(head, [*body, self.language.result.format(self.value(known))]))
        if "reformatted" in self.disguises:
            text = re.sub(r" ([+*/]|[<>=!]?=) ", r"\1", text).replace("\n", "\n\n")
            text = re.sub(r"(\w\(|\[)", "\\1\n      ", text)
        return text + "\n"

    def functions(self, count=4):
        written = [self.function() for _ in range(count)]
        return written[::-1] if "reordered" in self.disguises else written

    def file(self, *functions):
        parts = [self.language.top, *functions, self.language.bottom]
        return "\n".join(part for part in parts if part) + "\n"


def program(seed, language="python", disguises=(), functions=4):
    author = Author(seed, language, disguises)
    return author.file(*author.functions(functions))


def honest_class(language="python", size=12, **options):
    extension = LANGUAGES[language].extension
    return {f"s{n}.{extension}": program(n, language, **options) for n in range(size)}


def notebook(*cells):
    prose = {"cell_type": "markdown", "metadata": {}, "source": "# Lab 3"}
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [prose, *(empty | {"source": cell.splitlines(True)} for cell in cells)]
    about = {"language_info": {"name": "python"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": about, "cells": cells})


def r_markdown(*chunks):
    return "---\ntitle: Lab 3\n---\n" + "".join(f"\nNext:\n\n```{{r}}\n{c}```\n" for c in chunks)


def short_exercise(seed):
    """A sequential search of ten lines at most, in one of the few ways that there are."""
    dice = random.Random(seed)
    x, seq, i = (
        dice.choice(names.split()) for names in ("x key target", "seq xs items", "i n index pos")
    )
    less = dice.choice([f"{x} <= {seq}[{i}]", f"{seq}[{i}] >= {x}"])
    loop = f"    for {i} in range(len({seq})):\n        if {less}:\n            return {i}\n"
    body = dice.choice(
        [
            f"{loop}    return len({seq})\n",
            f"{loop}    return len({seq})\n",
            f"    if not {seq}:\n        return 0\n{loop}    return len({seq})\n",
            f"    {i} = 0\n    while {i} < len({seq}):\n        if {less}:\n            break\n"
            f"        {i} += 1\n    return {i}\n",
        ]
    )
    return f"def search({x}, {seq}):\n{body}"
