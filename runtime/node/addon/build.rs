//! Links the addon so that Node supplies its symbols, and never unloads it.

fn main() {
    napi_build::setup();
}
