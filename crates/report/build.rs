//! The messages and the templates are embedded by the folder, so a new file there must count as a change.

fn main() {
    println!("cargo::rerun-if-changed=messages");
    println!("cargo::rerun-if-changed=templates");
}
