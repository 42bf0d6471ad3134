//! The browser's store of drafts. `page/drafts.js` keeps them in IndexedDB.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use viewer::{Draft, DraftStore, Offer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../drafts.js")]
extern "C" {
    type Stored;
    #[wasm_bindgen(method, getter)]
    fn title(this: &Stored) -> String;
    #[wasm_bindgen(method, getter)]
    fn changes(this: &Stored) -> u32;
    #[wasm_bindgen(method, getter)]
    fn snapshot(this: &Stored) -> Vec<u8>;

    fn offer(key: usize) -> Option<Stored>;
    #[wasm_bindgen(js_name = ageOf)]
    fn age_of(stored: &Stored) -> f64;
    #[wasm_bindgen(js_name = removeOffer)]
    fn remove_offer(key: usize);
    #[wasm_bindgen(js_name = releaseOffers)]
    fn release_offers();
    #[wasm_bindgen(js_name = isReady)]
    fn is_ready() -> bool;
    fn stage(title: &str, changes: u32, snapshot: &[u8]);
    fn commit();
    fn failure() -> Option<String>;
}

#[derive(Debug, Default)]
pub struct Database {
    failure: Option<String>,
}

impl DraftStore for Database {
    fn claim(&mut self) -> Result<Vec<Offer>> {
        let describe = |key| {
            let stored = offer(key)?;
            let age = Duration::try_from_secs_f64(age_of(&stored)).unwrap_or_default();
            Some(Offer { key, title: stored.title(), changes: stored.changes(), age })
        };
        Ok((0..).map_while(describe).collect())
    }

    fn read(&mut self, key: usize) -> Result<Vec<u8>> {
        Ok(offer(key).context("it is no longer on offer")?.snapshot())
    }

    fn remove(&mut self, key: usize) -> Result<()> {
        remove_offer(key);
        Ok(())
    }

    fn release(&mut self) {
        release_offers();
    }

    fn is_ready(&mut self) -> bool {
        self.failure = failure();
        is_ready()
    }

    fn keep(&mut self, drafts: Vec<Arc<Draft>>) {
        drafts.iter().for_each(|draft| stage(draft.title(), draft.changes(), &draft.snapshot()));
        commit();
    }

    /// A page cannot wait. The script keeps the order, and removes an offer only after a write that has worked.
    fn wait(&mut self) {}

    fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}
