"""Trees as s-expressions. Parsing only looks up primitives by name: nothing is executed as Python."""

import re
from dataclasses import dataclass, field

from cevop.gp.language import MAX_NODES, NUMBER, Language, Tree, ValueType, count_nodes

TOKEN_PATTERN = re.compile(r";[^\n]*|[()\n]|[^\s();]+")
CONSTANT_PATTERN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", re.ASCII | re.IGNORECASE)
LINE_WIDTH = 100


class TreeSyntaxError(ValueError):
    """A syntax or type error, with its 1-based `line` and its `cause`."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause


@dataclass
class Form:
    """An atom or a parenthesised list, before type checking."""

    line: int
    atom: str = ""
    items: list["Form"] = field(default_factory=list)


def read_forms(text: str) -> list[Form]:
    """Parse `text` into its top-level forms. A comment runs from `;` to the end of the line."""
    stack, line = [Form(1)], 1
    for token in TOKEN_PATTERN.findall(text):
        if token == "\n":
            line += 1
        elif token == ")":
            if len(stack) == 1:
                raise TreeSyntaxError(line, "unmatched )")
            stack.pop()
        elif not token.startswith(";"):
            stack[-1].items.append(form := Form(line, "" if token == "(" else token))
            stack += [form] * (token == "(")
        if len(stack) > MAX_NODES:
            raise TreeSyntaxError(line, f"nested deeper than the limit of {MAX_NODES}")
    if len(stack) > 1:
        raise TreeSyntaxError(stack[-1].line, "a ( is never closed")
    return stack[0].items


def to_tree(form: Form, language: Language) -> Tree:
    """Convert `form` to a well-typed tree of `language`, or raise TreeSyntaxError."""
    tree = _parse_typed_tree(form, language, language.gives)
    if count_nodes(tree) > MAX_NODES:
        raise TreeSyntaxError(form.line, f"the tree has more than the limit of {MAX_NODES} words")
    return tree


def _parse_typed_tree(form: Form, language: Language, kind: ValueType) -> Tree:
    head, *arguments = form.items or [form]
    if kind == NUMBER and CONSTANT_PATTERN.fullmatch(form.atom) and len(form.atom) < 30:
        return float(form.atom)
    if (primitive := language.primitives[kind].get(head.atom)) is None:
        valid_names = " ".join(language.primitives[kind])
        raise TreeSyntaxError(head.line, f"{head.atom[:30] or '('!r} is not {kind.value}; use one of: {valid_names}")
    if len(arguments) != len(primitive.argument_kinds):
        raise TreeSyntaxError(
            head.line, f"{head.atom} takes {', '.join(k.value for k in primitive.argument_kinds) or 'no argument'}"
        )
    subtrees = [
        _parse_typed_tree(argument, language, argument_kind)
        for argument, argument_kind in zip(arguments, primitive.argument_kinds, strict=True)
    ]
    return (head.atom, *subtrees) if subtrees else head.atom


def read(text: str, language: Language) -> Tree:
    """Parse `text` as exactly one tree of `language`, or raise TreeSyntaxError."""
    match read_forms(text):
        case [form]:
            return to_tree(form, language)
    raise TreeSyntaxError(1, "there must be exactly one tree")


def write(tree: Tree, indent: int = 0) -> str:
    """Format `tree` for column `indent`. An expression that exceeds LINE_WIDTH gets one argument per line."""
    if not isinstance(tree, tuple):
        return str(tree)
    head, *arguments = (write(subtree, indent + 2) for subtree in tree)
    line = f"({head} {' '.join(arguments)})"
    if indent + len(line) <= LINE_WIDTH and "\n" not in line:
        return line
    return f"({head}" + "".join(f"\n{' ' * (indent + 2)}{argument}" for argument in arguments) + ")"
