"""Sets of small numbers, held as the bits of an int: one operation handles every member."""

from collections.abc import Collection, Iterable, Iterator


def bitset(members: Collection[int]) -> int:
    octets = bytearray(max(members, default=0) // 8 + 1)
    for member in members:
        octets[member >> 3] |= 1 << (member & 7)
    return int.from_bytes(octets, "little")


def add_up(weighted: Iterable[tuple[int, int]]) -> list[int]:
    """Sum, for every member, the weights of the sets that hold it. Item N has those with bit N."""
    addends = [(members, weight) for members, weight in weighted if members]
    digits: list[int] = []
    carries: list[int] = []
    for bit in range(sum(weight for _, weight in addends).bit_length()):
        column = carries + [members for members, weight in addends if weight >> bit & 1]
        digit, carries = column.pop() if len(column) % 2 else 0, []
        for one, other in zip(column[::2], column[1::2], strict=True):
            either = one ^ other
            carries.append(one & other | either & digit)
            digit ^= either
        digits.append(digit)
    return digits


def heaviest_first(among: int, digits: list[int], above: int = 0) -> Iterator[tuple[int, int]]:
    """The members of `among` with their sums, by sum and then by member, both descending."""
    if among and digits:
        *lower, highest = digits
        high = among & highest
        yield from heaviest_first(high, lower, above + (1 << len(lower)))
        yield from heaviest_first(among ^ high if high else among, lower, above)
        return
    while among:
        member = among.bit_length() - 1
        yield member, above
        among ^= 1 << member
