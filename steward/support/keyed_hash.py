"""A hash that only the holder of a secret can work out."""

import hashlib


class KeyedHash:
    """Hashes texts under one secret. It can be sent to the helper process."""

    def __init__(self, secret: bytes) -> None:
        self._secret, self._keyed = secret, hashlib.blake2b(key=secret, digest_size=16)

    def __reduce__(self) -> tuple[type["KeyedHash"], tuple[bytes]]:
        return KeyedHash, (self._secret,)

    def of(self, value: str) -> str:
        """Return a value's hash, as 32 hex digits."""
        keyed = self._keyed.copy()
        keyed.update(value.encode())
        return keyed.hexdigest()
