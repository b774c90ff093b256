#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| sheetwright_fuzz::modifier(data));
