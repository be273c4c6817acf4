"""The `exactbeta` command, as a process of its own."""

import gc


def run() -> None:
    """Most of a short command is imports, which leave no garbage: looking for it then and at exit costs a fifth."""
    gc.set_threshold(100_000)
    try:
        from exactbeta.cli import main

        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
