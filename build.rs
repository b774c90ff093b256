//! Copies the serif faces out of `typst-assets`, which only offers its 10 MB of fonts all together.

use std::{env, fs, io, path::PathBuf};

/// The first faces that `typst_assets::fonts` yields. A test in `layout::fonts` holds the order.
const SERIF_FACES: [&str; 5] = ["regular", "bold", "italic", "bold-italic", "semibold"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, bytes) in SERIF_FACES.iter().zip(typst_assets::fonts()) {
        fs::write(out.join(format!("serif-{name}.otf")), bytes)?;
    }
    // These folders are compiled into the binary, and `include_dir` does not watch them.
    for path in ["build.rs", "templates", "skins", "sample_characters"] {
        if fs::exists(path)? {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    Ok(())
}
