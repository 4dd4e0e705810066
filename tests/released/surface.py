"""What the user docs show, as a set of lines. `python -m tests.released.surface` adds today's to the snapshot.

Pages and sockets are added by hand.
"""

import dataclasses
import inspect
import re
from pathlib import Path

import typer

import ladon
from ladon.cli import build_app
from ladon.service.app import create_app
from ladon.service.settings import Settings

SNAPSHOT = Path(__file__).with_name("surface.txt")
ROOT = Path(__file__).parents[2]
BUILT_BY_CALLERS = {"Card", "Frame", "Referee", "Symbol", "count_fingers"}


def commands(command=None, name="ladon"):
    command = command or typer.main.get_command(build_app())
    yield f"command {name}"
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    yield from (f"command {name} argument {place}" for place in range(1, len(arguments) + 1))
    for param in command.params:
        if param not in arguments:
            yield from (f"command {name} {flag}" for flag in (*param.opts, *param.secondary_opts))
    for word, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{name} {word}")


def fields(schema, document, path="", within=()):
    """Dotted names, whatever the schemas that hold them are called."""
    if reference := schema.get("$ref"):
        if reference not in within:
            named = document["components"]["schemas"][reference.rpartition("/")[2]]
            yield from fields(named, document, path, (*within, reference))
        return
    for name, inner in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from fields(inner, document, f"{path}.{name}", within)
    parts = [part for key in ("anyOf", "oneOf", "allOf", "prefixItems") for part in schema.get(key, ())]
    for inner in (*parts, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from fields(inner, document, path, within)


def routes():
    document = create_app(Settings(data_dir=Path("unused"))).openapi()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield f"{route} is {operation['operationId']}"
            yield from (f"{route} {param['in']} {param['name']}" for param in operation.get("parameters", ()))
            replies = {code: reply for code, reply in operation["responses"].items() if code.startswith("2")}
            for part, body in {"request": operation.get("requestBody", {}), **replies}.items():
                yield from [f"{route} {part}"] if body else []
                for content in body.get("content", {}).values():
                    yield from (f"{route} {part} {field}" for field in fields(content.get("schema", {}), document))


def python_names():
    for name in ladon.__all__:
        thing = getattr(ladon, name)
        yield f"python {name}"
        callables = {name: thing} if name in BUILT_BY_CALLERS else {}
        if inspect.isclass(thing):
            if dataclasses.is_dataclass(thing):
                yield from (f"python {name}.{field.name}" for field in dataclasses.fields(thing))
            public = {f"{name}.{key}": getattr(thing, key) for key in vars(thing) if not key.startswith("_")}
            yield from (f"python {member}" for member in public)
            callables |= {member: value for member, value in public.items() if inspect.isroutine(value)}
        for member, function in callables.items():
            params = [param for param in inspect.signature(function).parameters.values() if param.name != "self"]
            for place, param in enumerate(params):
                yield f"python {member}({param.name}=)"
                if param.kind is param.POSITIONAL_OR_KEYWORD:
                    yield f"python {member}({place}: {param.name})"


def surface():
    return {*commands(), *routes(), *python_names()}


def code_words(*pages):
    """The words in the pages' code spans and examples."""
    text = "\n".join(page.read_text("utf-8") for page in pages)
    code = re.findall(r"```.*?```|`[^`]+`|^ {4}[^\n]+", text, re.DOTALL | re.MULTILINE)
    return set(re.findall(r"--?\w[\w-]*|\w+(?:-\w+)*", " ".join(code)))


def documented():
    """The lines whose names all stand in a user's page. The docs generate clients, so operation ids count too."""
    pages = [ROOT / "README.md", *(page for page in ROOT.glob("docs/*.md") if page.name != "architecture.md")]
    anywhere, in_python = code_words(*pages), code_words(ROOT / "docs/python.md")
    for line in commands():
        if set(line.partition(" argument")[0].split()[1:]) <= anywhere:
            yield line
    for line in routes():
        _, _, path, part, *name = line.split()
        names = [] if part == "is" else re.findall(r"\w+", " ".join(name) * (part != "path"))
        if {*re.findall(r"/(\w+)", path), *names} <= anywhere:
            yield line
    yield from (line for line in python_names() if set(re.findall(r"[A-Za-z_]+", line)[1:]) <= in_python)


def released(*kinds):
    return [line for line in SNAPSHOT.read_text("utf-8").splitlines() if line.split()[0] in kinds]


if __name__ == "__main__":
    lines = {*SNAPSHOT.read_text("utf-8").splitlines(), *documented()}
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")
