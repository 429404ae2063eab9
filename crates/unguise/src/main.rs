//! The `unguise` command.

fn main() -> std::process::ExitCode {
    unguise::cli::main(std::env::args_os()).into()
}
