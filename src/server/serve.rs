//! Puts the server's parts together, and runs them until it is asked to stop.

use std::io;
use std::net::SocketAddr;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::task::block_in_place;
use tokio::time::{sleep, timeout};

use super::app::App;
use super::http::listener;
use super::intake::{self, Applications};
use super::problems::{Library, Publisher, VersionError};
use super::quota::Quota;
use super::relay::relay;
use super::site::{PublicUrl, Site, link_to};
use super::stop::Stop;
use super::store::{Setting, Store, StoreError};
use super::worker::{self, Worker};
use super::{limits, routes};
use crate::engine::Engine;

const TIDYING: Duration = Duration::from_hours(1);
const AFTER_TROUBLE: Duration = Duration::from_secs(2);

pub struct Config {
    /// The course's `problems/` folder.
    pub problems: PathBuf,
    pub seed: u64,
    /// A private folder is made in this one, for copies of the problems.
    pub scratch: PathBuf,
    pub listen: SocketAddr,
    pub public_url: Option<PublicUrl>,
    /// With how many cores to keep busy. Without it, judging is left to other processes.
    pub judging: Option<(Arc<Engine>, NonZero<usize>)>,
}

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("grade cannot listen on {0}: {1}\nhelp: choose another address with --listen")]
    Listening(SocketAddr, io::Error),
    #[error("{0} cannot be written to: {1}\nhelp: name another folder with GRADE_CACHE")]
    Scratch(PathBuf, io::Error),
    #[error("the judges cannot be started: {0}")]
    Judges(io::Error),
    #[error(transparent)]
    Problems(#[from] VersionError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// One that has read its course and is listening, though it does not answer yet.
pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
    applications: Applications,
    judging: Option<(Arc<Engine>, NonZero<usize>)>,
}

impl Server {
    pub async fn open(store: Store, config: Config, stop: Stop) -> Result<Server, ServeError> {
        let Config { problems, seed, scratch, listen, public_url, judging } = config;
        let (listener, listening) = bind(listen).map_err(|error| ServeError::Listening(listen, error))?;
        let library =
            Arc::new(Library::new(store.clone(), &scratch).map_err(|error| ServeError::Scratch(scratch, error))?);
        let engine = judging.as_ref().map(|(engine, _)| engine.clone());
        let (intake, applications) = intake::open();
        let app = Arc::new(App {
            publisher: Publisher::new(problems, seed, store.clone(), library.clone(), engine),
            site: Site { listening, public: public_url },
            gate: Default::default(),
            catalogue: Default::default(),
            news: Arc::default(),
            bodies: Quota::new(limits::BODIES_OF_ONE, limits::BODIES),
            waits: Quota::new(limits::OPEN_WAITS, limits::CONNECTIONS as usize),
            archives: Arc::new(Semaphore::new(limits::ARCHIVES_AT_ONCE)),
            intake,
            store,
            library,
            stop,
        });
        app.reload().await?;
        app.store.set(Setting::Url, &app.site.url()).await?;
        Ok(Server { app, listener, applications, judging })
    }

    pub fn address(&self) -> SocketAddr {
        self.app.site.listening
    }

    /// A new link that makes a staff account, if there is none yet.
    pub async fn first_link(&self) -> Result<Option<String>, StoreError> {
        let App { store, site, .. } = &*self.app;
        if store.has_staff().await? {
            return Ok(None);
        }
        Ok(Some(link_to(&site.url(), &store.add_first_link().await?)))
    }

    pub async fn run(self) -> Result<(), ServeError> {
        let Server { app, listener, applications, judging } = self;
        let App { store, library, news, stop, .. } = &*app;
        // Each is a task of its own, since looking at the course's files blocks.
        let tasks = [
            tokio::spawn(answer(app.clone(), listener, applications)),
            tokio::spawn(keep_reloading(app.clone())),
            tokio::spawn(keep_tidying(app.clone())),
            tokio::spawn(relay(store.clone(), news.clone(), stop.clone())),
        ];
        if let Some((engine, cores)) = judging {
            let languages = if store.is_embedded() {
                worker::all_languages()
            } else {
                block_in_place(|| worker::installed_languages(&engine))
            };
            let (store, library, news, stop) = (store.clone(), library.clone(), news.clone(), stop.clone());
            let worker = Worker { store, library, news, stop, languages: languages.into() };
            worker::work(worker, engine, cores).await.map_err(ServeError::Judges)?;
        }
        for task in tasks {
            let _ = task.await;
        }
        Ok(())
    }
}

fn bind(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    let bound = socket.local_addr()?;
    // A whole class may connect at once.
    Ok((socket.listen(limits::CONNECTIONS as u32)?, bound))
}

/// Submissions are taken for as long as any request is being answered.
async fn answer(app: Arc<App>, listener: TcpListener, applications: Applications) {
    tokio::select! {
        () = listener::serve(listener, routes::router(app.clone()), app.stop.clone()) => {}
        () = applications.keep_deciding(&app) => {}
    }
}

async fn keep_reloading(app: Arc<App>) {
    while !app.stop.is_requested() {
        let pause = app.reload().await.unwrap_or_else(|error| {
            tracing::error!("the problems stay as they were: {error}");
            AFTER_TROUBLE
        });
        tokio::select! {
            () = sleep(pause) => {}
            () = app.stop.requested() => {}
        }
    }
}

async fn keep_tidying(app: Arc<App>) {
    loop {
        if let Err(error) = app.store.remove_old_runs().await.and(app.store.remove_expired_credentials().await) {
            tracing::error!("old runs and sign-ins stay for now: {error}");
        }
        if timeout(TIDYING, app.stop.requested()).await.is_ok() {
            return;
        }
    }
}
