//! Input and output. Bare WebAssembly has neither, so there `run.mjs` lends a function for each.

cfg_select! {
    all(target_family = "wasm", target_os = "unknown") => {
        #[allow(unsafe_code, reason = "imports cannot be declared without it")]
        #[link(wasm_import_module = "host")]
        unsafe extern "C" {
            pub safe fn length() -> usize;
            safe fn put(character: u32);
        }

        pub fn print(text: &str) {
            text.chars().for_each(|character| put(character.into()));
        }
    }
    _ => {
        pub fn length() -> usize {
            std::env::args().nth(1).map_or(1, |text| text.parse().expect("the argument is a whole number"))
        }

        pub fn print(text: &str) {
            print!("{text}");
        }
    }
}

pub fn show_panics() {
    std::panic::set_hook(Box::new(|panic| print(&format!("{panic}\n"))));
}
