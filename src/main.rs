fn main() -> std::process::ExitCode {
    sheetwright::run()
}
