use std::process::ExitCode;

fn main() -> ExitCode {
    te::messages::set_command(te::os::command_name);
    // A hook must answer whatever its flags are, so it never meets the argument parser.
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_some_and(|command| command == "hook") {
        te::hook::main(arguments.next().is_some());
        return ExitCode::SUCCESS;
    }
    te::cli::main()
}
