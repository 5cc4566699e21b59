import regex

def quick_reindent(source, unit):
    return regex.sub(r"(?m)^(?:    )+", lambda run: unit * (len(run[0]) // 4), source)

from tokenlab import YourTurn

your_turn = YourTurn("17", globals())

@your_turn
def reindent(source, unit, keep):
    """The program with `unit` for each level of indentation, except on the lines in `keep`."""
    lines = enumerate(source.split("\n"), start=1)
    return "\n".join(line if n in keep else quick_reindent(line, unit) for n, line in lines)

@your_turn
def fair_cost(data, write, read, count):
    """The cost of `data` in a format, which is refused if the format loses anything."""
    text = write(data)
    if read(text) != data:
        raise ValueError("The data does not come back equal, so this format gets no price.")
    return count(text)
