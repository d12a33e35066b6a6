//! The `planroom` binary.

fn main() -> std::process::ExitCode {
    planroom::cli::main()
}
