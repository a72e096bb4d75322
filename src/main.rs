fn main() -> std::process::ExitCode {
    headroom::app::main()
}
