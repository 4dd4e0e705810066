"""Ways to damage a file, each of which knows enough of a format to get past its first check."""

import io
import json
import re
import struct
import zipfile
import zlib

NUMBERS = ["0", "-1", "0.5", "1e9", "1e300", "1e999", "1e-300", "-0", "NaN", "9" * 400, "99999", "1,5", "5%", "٣", "²"]
WORDS = ["", " ", "none", "null", "x", "y", "t", "id", "#", "...", "left", "Total", "\0", "\ufeff", "😀", "../a", "/"]
MARKS = [*"\"',;\t\n\r|<>[]{}:=&!*?-. ", "\n\n"]
VALUES = [None, True, 0, -1, 1.5, 1e300, 10**400, float("nan"), "", "a", "\ud800", "../a", [], {}, [[]], [None], [{}]]


def in_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(min(len(data), chance.choice([40, 400, len(data)])) + 1)
        put = chance.choice(
            [chance.randbytes(1), chance.randbytes(4), b"\0\0\0\0", b"\xff\xff", b"\x7f\xff\xff\xff", b""]
        )
        data[at : at + chance.choice([len(put), len(put), len(put), 0, 8, len(data)])] = put
    return bytes(data)


def in_text(data, chance):
    """A word becomes another of its kind, or a run of words is dropped, repeated or moved."""
    words = re.findall(r"[\d.]+|\w+|.", data.decode(errors="replace"), re.DOTALL) or [""]
    for _ in range(chance.randint(1, 3)):
        at, length = chance.randrange(len(words)), chance.choice([1, 2, 5, 20])
        if chance.random() < 0.25:
            words[at:at] = words[chance.randrange(len(words)) :][:length] * chance.choice([1, 1, 50])
        elif chance.random() < 0.15:
            words[at : at + length] = [""]
        elif words[at][:1].isdigit():
            words[at] = chance.choice(NUMBERS)
        else:
            words[at] = chance.choice([*WORDS, *words] if words[at].isalnum() else MARKS)
    return "".join(words).encode()


def in_json(data, chance):
    """Still JSON, with a value or two of the wrong kind."""
    root = [json.loads(data)]
    for _ in range(chance.randint(1, 2)):
        holder, key = root, 0
        while isinstance(inner := holder[key], list | dict) and inner and chance.random() < 0.85:
            holder, key = inner, chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        if holder is not root and chance.random() < 0.2:
            del holder[key]
        else:
            holder[key] = json.loads(json.dumps(chance.choice([*VALUES, [holder[key]], [holder[key]] * 30])))
    return json.dumps(root[0]).encode()


def in_markup(data, chance):
    """Still XML, with other values in its attributes."""
    parts = re.split(rb'(?<==")([^"]*)', data)
    for at in chance.sample(range(1, len(parts), 2), 2):
        value = chance.choice([in_text(parts[at], chance), in_text(parts[at], chance), chance.choice(parts[1::2])])
        parts[at] = re.sub(rb'[<&"\0]', b"", value)
    return b"".join(parts)


def in_png(data, chance):
    """One chunk is damaged, and its checksum made right."""
    chunks, at = [], 8
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        chunks.append(data[at + 4 : at + 8 + size])
        at += size + 12
    at = chance.randrange(len(chunks))
    chunks[at] = chunks[at][:4] + in_bytes(chunks[at][4:], chance)
    return data[:8] + b"".join(struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)


def in_zip(data, chance):
    """A sound archive, one of whose files is damaged, renamed or missing."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(list(members))
    content = members.pop(name)
    if chance.random() < 0.7:
        members[name] = (in_json if name.endswith(".json") else in_bytes)(content, chance)
    elif chance.random() < 0.8:
        odd = ["../" + name, name + "/../../../out", name.upper(), name + "/", name * 60, *(f"{n}/a" for n in members)]
        members[chance.choice([*odd, "a" + in_text(name.encode(), chance).decode()])] = content
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
