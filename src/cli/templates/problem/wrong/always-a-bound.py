def clamp(value: int, low: int, high: int) -> int:
    return low if value < low else high
