"""Seeded disguises of real programs, for similarity.py. They share no code with Homeroom."""

import builtins
import keyword
import re

TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\#[^\n]*\n|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    r"|\s+|\d[\w.]*|\w+|[-+*/%&|^<>=!:.]+|.",
    re.S,
)
TYPES = {"int", "long", "short", "char", "float", "double", "void", "boolean", "byte", "unsigned"}
JUMPS = {"return", "break", "continue", "throw"}
NOT_TYPES = {*JUMPS, "new", "else", "case", "do", "instanceof", "throws", "assert", "package"}
NOT_TYPES |= {"public", "protected", "private", "static", "final", "extends", "implements"}
# Names that a program may declare, but that the language or a library fixes.
FIXED = TYPES | set(
    re.findall(
        r"\w+",
        """main if for while switch this super toString equals hashCode compareTo run values size
        add get put remove clear length iterator next contains isEmpty name ordinal random min max
        abs height width paintComponent getPreferredSize actionPerformed setColor getColor start
        getName getSize getWidth getHeight setLocation getLocation getValue getKey sleep""",
    )
)
WORDS = ["apple", "brook", "cedar", "delta", "ember", "flint", "grove", "haze", "iris", "jade"]


def is_code(token):
    return not (token.isspace() or token.startswith(("//", "/*")))


def declared_names(source):
    code = [token for token in TOKEN.findall(source) if is_code(token)]
    names, listing, depth = set(re.findall(r"#\s*define\s+(\w+)", source)), None, 0
    for before, token, after in zip(code, code[1:], code[2:], strict=False):
        depth += (before in "([{") - (before in ")]}")
        if before in TYPES and after != "(":
            listing = depth
        elif before == ";" or (listing is not None and depth < listing):
            listing = None
        typed = before in "]>" or (before.isidentifier() and before not in NOT_TYPES)
        typed = typed or (before == "," and depth == listing)
        is_type = before in ("class", "interface", "enum")
        if token.isidentifier() and (is_type or (typed and after in [*"=;,()[:"])):
            names.add(token)
    return names - FIXED


def rename(files, dice):
    names = sorted(set().union(*map(declared_names, files)))
    new = {name: f"{dice.choice(WORDS)}{n}" for n, name in enumerate(names)}

    def renamed(token):
        if re.match(r"#\s*define", token):
            return re.sub(r"\w+", lambda word: new.get(word[0], word[0]), token)
        return new.get(token, token)

    return ["".join(map(renamed, TOKEN.findall(file))) for file in files]


def reformat(files, dice):
    def spaced(token):
        if token.startswith(("//", "#")):
            return f"\n{token}\n"
        return token + (dice.choice(["\n", "\n\n\t", " "]) if token in "{};," else " ")

    return ["".join(spaced(t) for t in TOKEN.findall(file) if not t.isspace()) for file in files]


def recomment(files, dice):
    def commented(token):
        if token in "{;" and dice.random() < 0.3:
            return f"{token} /* {' '.join(dice.sample(WORDS, 5))} */"
        return " " if token.startswith(("//", "/*")) else token

    return ["".join(map(commented, TOKEN.findall(file))) for file in files]


def split_functions(source):
    """The pieces of the source, with every second one a function."""
    pieces, start, opened, depth, previous = [], 0, None, 0, ""
    tokens, done = TOKEN.findall(source), 0
    for index, token in enumerate(tokens):
        if token == "{" and opened is None and previous == ")":
            opened = depth
        depth += (token == "{") - (token == "}")
        if token == "}" and depth == opened:
            pieces += ["".join(tokens[done:start]), "".join(tokens[start : index + 1])]
            done, opened = index + 1, None
        if opened is None and (token in "{};" or token.startswith("#")):
            start = index + 1
        previous = token if is_code(token) else previous
    return [*pieces, "".join(tokens[done:])]


def reorder(files, dice):
    def reordered(file):
        pieces = split_functions(file)
        # Only as far as an inner class, whose methods must stay in it.
        end = next((n for n in range(2, len(pieces), 2) if "{" in TOKEN.findall(pieces[n])), None)
        functions = pieces[1:end:2]
        if "#include" in file and len(functions) > 1:
            pieces[0] += "".join(function.partition("{")[0] + ";" for function in functions)
        while functions == pieces[1:end:2] and len(set(functions)) > 1:
            dice.shuffle(functions)
        pieces[1:end:2] = functions
        return "".join(pieces)

    return [reordered(file) for file in dice.sample(files, len(files))]


def pad(files, dice, share=0.25):
    """Puts dead code after this share of the statements."""

    def dead():
        name, number = f"{dice.choice(WORDS)}_{dice.randrange(10**6)}", dice.randint(2, 99)
        return dice.choice(
            [
                f"int {name} = {number};",
                f"double {name} = {number} * 0.5; {name} += 1;",
                f"if ({number} < 0) {{ int {name} = 0; {name}--; }}",
                f"for (int {name} = {number}; {name} < 0; {name}++) {{ }}",
            ]
        )

    def padded(function):
        tokens, depth, jumped = TOKEN.findall(function), 0, False
        for index, token in enumerate(tokens):
            depth += (token == "(") - (token == ")")
            jumped = jumped or token in JUMPS
            if token == ";" and not depth:
                following = next(filter(is_code, tokens[index + 1 :]))
                if not jumped and following != "else" and dice.random() < share:
                    tokens[index] += f"\n{dead()}"
                jumped = False
        return "".join(tokens)

    return [
        "".join(padded(piece) if n % 2 else piece for n, piece in enumerate(split_functions(file)))
        for file in files
    ]


def heavy(files, dice):
    return reformat(recomment(rename(pad(reorder(files, dice), dice, 0.5), dice), dice), dice)


DISGUISES = {
    "renamed": rename,
    "reformatted": reformat,
    "comments": recomment,
    "reordered": reorder,
    "dead code": pad,
    "all, heavy": heavy,
}


def vary_python(source, dice):
    """Other names and a few more statements, so that a larger class is not of exact copies."""
    names = {}

    def renamed(word):
        fixed = keyword.iskeyword(word[0]) or hasattr(builtins, word[0])
        return word[0] if fixed else names.setdefault(word[0], f"{dice.choice(WORDS)}{len(names)}")

    lines = []
    for line in re.sub(r"(?<![\w.])[a-z_]\w*", renamed, source).splitlines():
        statement = re.match(r"(\s+)(if|for|while|return)\b", line)
        if statement and names and dice.random() < 0.4:
            a, b, c = dice.choices(list(names.values()), k=3)
            value = dice.choice([f"{b} + {c}", f"len({b})", f"{b}[{c}]", f"[{b}, {c}]", f"-{b}"])
            lines.append(f"{statement[1]}{a} {dice.choice(['=', '+=', '-='])} {value}")
        lines.append(line)
    return "\n".join(lines) + "\n"
