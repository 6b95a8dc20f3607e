from ._commands import toluene

toluene()
