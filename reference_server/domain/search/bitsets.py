"""Sets of small numbers, held as the bits of an int: one operation handles every member."""

from collections.abc import Collection, Iterable, Iterator


def bitset(members: Collection[int]) -> int:
    octets = bytearray(max(members, default=0) // 8 + 1)
    for member in members:
        octets[member >> 3] |= 1 << (member & 7)
    return int.from_bytes(octets, "little")


def heaviest_first(among: int, weighted: Iterable[tuple[int, int]]) -> Iterator[int]:
    """The members of `among`, by the summed weights of the sets that hold them, then descending."""
    return _descend(among, _add(weighted))


def _add(weighted: Iterable[tuple[int, int]]) -> list[int]:
    """Every member's sum in binary: item N holds the members whose sum has bit N."""
    addends = list(weighted)
    digits = [0] * sum(weight for _, weight in addends).bit_length()
    for members, weight in addends:
        for start in range(weight.bit_length()):
            carry, at = members if weight >> start & 1 else 0, start
            while carry:
                digits[at], carry = digits[at] ^ carry, digits[at] & carry
                at += 1
    return digits


def _descend(among: int, digits: list[int]) -> Iterator[int]:
    if among and digits:
        high = among & digits[-1]
        yield from _descend(high, digits[:-1])
        yield from _descend(among ^ high, digits[:-1])
        return
    while among:
        member = among.bit_length() - 1
        yield member
        among ^= 1 << member
