//! The `evenodds` command.

fn main() -> std::process::ExitCode {
    evenodds::run_command_line()
}
