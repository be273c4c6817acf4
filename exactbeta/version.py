"""The package version, which every worksheet prints."""

__version__ = "1.2.0"
