//! The half of `compare.py` that times Sheetwright from within.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    sheetwright::measure();
}
