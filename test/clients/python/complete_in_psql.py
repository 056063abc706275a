"""Types the start of a command into psql on a terminal, presses Tab, and prints what the line becomes."""

import os
import pty
import re
import subprocess
import sys
import tempfile

from sections import section


def complete(*starts, before=""):
    # After Tab, Ctrl-A and Ctrl-E make the line a comment. The history then has it without the terminal's escapes.
    typed = "".join(f"{start}\t\x01/*<\x05>*/;\n" for start in starts)
    terminal, device = pty.openpty()
    with tempfile.NamedTemporaryFile("r") as history:
        psql = subprocess.Popen([sys.argv[1], "-Xq", "-v", "HISTFILE=/dev/null"], stdin=device, stdout=device, stderr=device,
                                env={**os.environ, "TERM": "dumb", "INPUTRC": "/dev/null"})
        os.close(device)
        os.write(terminal, f"{before}\n{typed}\\s {history.name}\n\\q\n".encode())
        try:
            while os.read(terminal, 4096):
                pass
        except OSError:  # how Linux says that psql has closed the terminal
            pass
        psql.wait()
        with open(history.name) as saved:
            lines = re.findall(r"/\*<(.*)>\*/", saved.read())
    for start, line in zip(starts, lines, strict=True):
        print(repr(start), "->", repr(line))
    assert list(starts) != lines, "nothing was completed"


@section
def relations():
    complete("select * from numb", "select * from sho", "select * from shop.cu", 'select * from shop."Mi', "select * from every_",
             "drop view shop.", "drop index shop.orders_b", "drop schema sh", "\\d shop.sp", "\\dt num", "select * from nothing_")


@section
def columns():
    complete("update shop.customers set em", "alter table numbers drop column la", "select * from shop.orders where cust")


@section
def settings():
    complete("set statement_t", "show max_ident", "set intervalstyle to iso", "reset applic")


@section
def statements_and_cursors():
    complete("execute loo", "close sca", before="prepare lookup as select 1; declare scanning cursor with hold for select 1;")
