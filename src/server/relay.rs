//! Carries the news between the processes that share a PostgreSQL database. What is lost only makes someone wait longer.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use super::news::{Item, News};
use super::stop::Stop;
use super::store::{Store, StoreError};

/// So that a message stays within what `NOTIFY` takes.
const MOST_ITEMS: usize = 200;
/// In a rush, what happens in this time goes in one message.
const GATHERING: Duration = Duration::from_millis(5);
const AFTER_TROUBLE: Duration = Duration::from_secs(1);

#[derive(Deserialize, Serialize)]
struct Message {
    sender: u64,
    items: Vec<Item>,
}

pub async fn relay(store: Store, news: Arc<News>, stop: Stop) {
    if store.is_embedded() {
        return;
    }
    let own_name = rand::random();
    let receiving = async {
        while receive(&store, &news, own_name).await.is_err() {
            sleep(AFTER_TROUBLE).await;
        }
    };
    tokio::select! {
        () = receiving => {}
        () = send(&store, &news, own_name) => {}
        () = stop.requested() => {}
    }
}

async fn receive(store: &Store, news: &News, own_name: u64) -> Result<(), StoreError> {
    let Some(mut listener) = store.listen().await? else { return Ok(()) };
    loop {
        if let Ok(Message { sender, items }) = serde_json::from_str(&listener.next().await?)
            && sender != own_name
        {
            items.into_iter().for_each(|item| news.wake(item));
        }
    }
}

async fn send(store: &Store, news: &News, sender: u64) {
    let mut outgoing = news.outgoing();
    loop {
        let Ok(first) = outgoing.recv().await else { continue };
        let others = std::iter::from_fn(|| outgoing.try_recv().ok());
        let items = std::iter::once(first).chain(others).take(MOST_ITEMS).collect();
        if let Ok(message) = serde_json::to_string(&Message { sender, items }) {
            let _ = store.notify(&message).await;
        }
        sleep(GATHERING).await;
    }
}
