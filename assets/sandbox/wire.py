"""Messages are lists of byte strings: their count, then each one's length and bytes."""

import io


def encode(fields: list[bytes]) -> bytes:
    return b"%d\n%b" % (len(fields), b"".join([b"%d\n%b" % (len(each), each) for each in fields]))


def read(stream: io.BufferedIOBase) -> list[bytes]:
    """Empty at the end of the stream."""
    count = int(stream.readline() or b"0")
    return [stream.read(int(stream.readline())) for _ in range(count)]
