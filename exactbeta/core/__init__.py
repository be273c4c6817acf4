"""Mathematics on plain shapes. Every function returns a `Real`, which is exact or encloses the truth."""
