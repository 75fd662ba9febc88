"""Checks a run folder with nothing but docs/log-format.md, and none of unoref's code."""

import hashlib
import struct
import zlib

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

RANKS = [*"0123456789", "S", "R", "+2", "W", "W+4"]
DECK = [
    16 * colour + rank
    for colour in (1, 2, 3, 4)
    for rank in range(13)
    for _ in range(2 if rank else 1)
]
DECK += [93] * 4 + [94] * 4


def name(code):
    return ["", "R", "G", "B", "Y", ""][code // 16] + RANKS[code % 16]


def hashed(purpose, *parts):
    return hashlib.blake2b(
        f"unoref {purpose}\n".encode() + b"".join(parts), digest_size=32
    ).digest()


def u32(number):
    return struct.pack("<I", number)


def varint(stream):
    byte = next(stream)
    return byte if byte < 128 else byte - 128 + 128 * varint(stream)


def fields(message):
    """A protobuf message of varints and byte strings, as lists by field number."""
    found, stream = {}, iter(message)
    for tag in stream:
        value = varint(stream)
        if tag % 8 == 2:
            value = bytes(next(stream) for _ in range(value))
        found.setdefault(tag // 8, []).append(value)
    return found


class Run:
    def __init__(self, folder):
        self.records, self.chains = {}, {}
        self.read((folder / "run.unolog").read_bytes().removeprefix(b"UNOLOG\x01\x00"))
        self.read((folder / "matches-00000.unolog").read_bytes())
        self.header = fields(self.records[0][0][1][0])
        self.rules = {option[1][0]: option[2][0] for option in map(fields, self.header[2])}
        self.matches = sorted(self.records)[1:]

    def read(self, data):
        while data:
            size, match, crc = struct.unpack("<III", data[:12])
            self.chains[match] = hashed(
                "frame", self.chains.get(match, bytes(32)), data[: 12 + size]
            )
            assert crc == zlib.crc32(data[:8])
            assert data[12 + size : 21 + size] == self.chains[match][:8] + b"\n"
            self.records.setdefault(match, []).append(fields(data[12 : 12 + size]))
            data = data[21 + size :]

    def shuffled_deck(self, deal, round_, count):
        key = hashed("cards", self.header[6][0], *self.header.get(7, []))
        counter_and_nonce = u32(0) + u32(deal) + u32(round_) + u32(count)
        stream = Cipher(algorithms.ChaCha20(key, counter_and_nonce), None).encryptor()
        cards = list(DECK)
        for i in range(len(cards) - 1):
            left = len(cards) - i
            while True:
                high, low = divmod(int.from_bytes(stream.update(bytes(2)), "little") * left, 65536)
                if low >= 65536 % left:
                    break
            cards[i], cards[i + high] = cards[i + high], cards[i]
        return cards

    def first_deal(self, match):
        deal, seats = self.records[match][0][1][0], len(self.records[match][0][2][0])
        tied, count = list(range(seats)), 0
        while len(tied) > 1:
            drawn = zip(tied, self.shuffled_deck(deal, 0, count), strict=False)
            values = {seat: card % 16 if card % 16 < 10 else 0 for seat, card in drawn}
            tied, count = [seat for seat in tied if values[seat] == max(values.values())], count + 1
        dealt = self.shuffled_deck(deal, 1, 0)[: seats * int(self.rules[b"hand_size"])]
        return {(tied[0] + 1 + i) % seats: list(map(name, dealt[i::seats])) for i in range(seats)}

    def logged_hands(self, match):
        hands, events = {}, iter(self.records[match][0][4][0][1:])
        while (tag := next(events)) // 10 == 2:
            hand, item = hands.setdefault(tag % 10, []), 128
            while item >= 128:
                item = next(events)
                hand.append(name(item % 128))
        return hands

    def commitment(self):
        return hashed("commitment", self.header[6][0])

    def digest_of_single_rounds(self):
        lines = [key + b"=" + value + b"\n" for key, value in self.rules.items()]
        rules, digests = hashed("rules", *lines, u32(self.header[3][0])), []
        for records in map(self.records.get, self.matches):
            inputs, events = (b"".join(r[field][0] for r in records) for field in (3, 4))
            start = hashed("seating", rules, *map(u32, records[0][2][0]))
            digests.append(hashed("round", start, u32(len(inputs)), inputs, events))
        return hashed("digest", *digests)

    def seal(self):
        assert self.records[0][-1][3][0] == hashed("matches", *map(self.chains.get, self.matches))
        return self.chains[0]
