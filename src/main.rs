/// Loading and simulating make many small values, which glibc's allocator is slow with.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sheetwright::run()
}
