from .cli import main

# Local workers import this module again.
if __name__ == "__main__":
    main()
