//! Names the shared library. Without that, a game that links it by its path looks for it at that same path.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libleadshot_c.so");
    }
}
