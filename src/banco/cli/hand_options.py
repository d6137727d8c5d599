"""The options of the commands that read files of hands."""

import click

columns = click.option(
    "--columns", metavar="NAMES", help="A table's columns of cards, with commas; or 'uci' for pairs of numbers."
)
record_size = click.option("--record-size", metavar="N", help="The bytes in each record of a binary file that is read.")
