from ._commands import main

main(prog_name="a2g-agent")
