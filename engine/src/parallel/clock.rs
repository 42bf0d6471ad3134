//! The clock behind the times in `Stats`. On bare WebAssembly, the one in `std` panics.

cfg_select! {
    not(all(target_family = "wasm", target_os = "unknown")) => {
        pub use std::time::Instant;
    }
    feature = "wasm-bindgen" => {
        pub use web_time::Instant;
    }
    _ => {
        /// A clock that stands still, so that the module needs nothing from its host.
        #[derive(Clone, Copy)]
        pub struct Instant;

        impl Instant {
            pub fn now() -> Self {
                Self
            }

            pub fn duration_since(self, _: Self) -> std::time::Duration {
                std::time::Duration::ZERO
            }

            pub fn elapsed(self) -> std::time::Duration {
                std::time::Duration::ZERO
            }
        }
    }
}
