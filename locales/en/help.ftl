## The help of commands and arguments is their doc comments, and clap has its own English for what follows.
## These stand here so that every language has the same messages.

usage-usage = Usage:
usage-commands = Commands:
usage-everyday-commands = Everyday commands:
usage-other-commands = Other commands:
usage-arguments = Arguments:
usage-options = Options:
usage-examples = Examples:
usage-default = { "[" }default:{ " " }
usage-values = { "[" }possible values:{ " " }
usage-alias = { "[" }alias:{ " " }
usage-help = Print help
usage-version = Print version
usage-help-command = Print this message or the help of the given subcommand(s)
usage-takes = possible values: { $values }
usage-nearest = did you mean { $nearest }?
usage-more = For more information, try --help.
usage-unknown-argument = unexpected argument '{ $argument }'
usage-unknown-command = there is no command '{ $command }'
usage-needs-command = '{ $command }' needs a subcommand
usage-missing = these are required: { $argument }
usage-no-value = '{ $argument }' needs a value
usage-bad-value = '{ $argument }' cannot be '{ $value }'
usage-refused-value = '{ $argument }' cannot be '{ $value }': { $cause }
usage-repeated = '{ $argument }' can be given only once
usage-conflict = '{ $argument }' cannot be used with '{ $other }'
usage-not-unicode = an argument is not valid UTF-8
usage-other = the command line cannot be read { $argument }
