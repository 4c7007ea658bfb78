//! The plainest door: each call runs to its end, on the thread that makes it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use bytes::Bytes;
use leadshot_aim::WorkBudget;
use prost::Message;

use crate::calls::Unanswered;
use crate::formats::Named;
use crate::job::Job;
use crate::library::{Asset, Library};
use crate::method::Method;
use crate::wire::{Ceilings, Error, Reason, Tick, excerpt, json, proto};
use crate::world::{Begun, DecodedTick, NamedWorlds, World};

/// Enough for one shot, so that its response is allocated once.
const USUAL_RESPONSE_BYTES: usize = 256;

/// Of a request, and of its response.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// The binary form, with no gRPC prefix.
    Protobuf,
    /// Protobuf's JSON form.
    Json,
}

impl Encoding {
    /// As a `RequestError`.
    pub fn error(self, error: Error) -> Vec<u8> {
        let binary = proto::RequestError::from(error).encode_to_vec();
        match self {
            Self::Protobuf => binary,
            Self::Json => {
                let message = json::from_binary(proto::descriptor_of::<proto::RequestError>(), &binary);
                serde_json::to_vec(&message).expect("it was encoded here")
            }
        }
    }
}

/// Answers the contract's calls as a server would, from any number of threads.
pub struct Engine {
    library: RwLock<Arc<Library>>,
    /// With no clock, each lasts until it is closed.
    named_worlds: NamedWorlds<(), Mutex<World>>,
    stream: Mutex<World>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Ceilings::DEFAULT).expect("the defaults are valid")
    }
}

#[doc(hidden)]
impl From<Library> for Engine {
    fn from(library: Library) -> Self {
        Self {
            stream: Mutex::new(World::new(library.ceilings.max_world_bytes, None)),
            named_worlds: NamedWorlds::default(),
            library: RwLock::new(Arc::new(library)),
        }
    }
}

impl Engine {
    /// With no levels and no models. It fails if a ceiling leaves no room for any request.
    pub fn new(ceilings: Ceilings) -> Result<Self, Error> {
        ceilings.check()?;
        Ok(Library { ceilings, levels: Named::new(), models: Named::new() }.into())
    }

    /// Takes in a level or a model, in place of any of that name. As in a server's folders, the extension
    /// tells the format, and requests name it by the stem. If this fails, the older one stays.
    pub fn load(&self, file_name: &str, bytes: &[u8]) -> Result<(), Error> {
        let asset = catching_panics(|| Asset::decode(file_name, bytes))?;
        Arc::make_mut(&mut self.library.write().expect("nothing panics while it is locked")).insert(asset);
        Ok(())
    }

    /// Answers one call of the `method` that has this name in the contract, such as `Intercept`.
    ///
    /// An engine is one stream: each call of `InterceptStream` is the next tick of the same world.
    ///
    /// ```
    /// use leadshot_engine::{Encoding, Engine};
    ///
    /// let request = br#"{"target": {"position": {"x": 100}}, "projectile": {"speed": 50}}"#;
    /// let response = Engine::default().call("Intercept", Encoding::Json, request)?;
    /// assert!(response.starts_with(br#"{"outcome":"OUTCOME_HIT""#));
    /// # Ok::<_, leadshot_engine::Error>(())
    /// ```
    pub fn call(&self, method: &str, encoding: Encoding, request: &[u8]) -> Result<Vec<u8>, Error> {
        let unknown = || Reason::UnknownMethod.error(format!("there is no method {:?}", excerpt(method)));
        let method = Method::named(method).ok_or_else(unknown)?;
        let library = self.library();
        let ceilings = &library.ceilings;
        ceilings.check_request(request.len())?;
        let request = Bytes::copy_from_slice(request);
        catching_panics(|| match encoding {
            Encoding::Protobuf => self.answer(method, &library, request),
            Encoding::Json => {
                // The ceilings on a message bound these too. A tick that has been applied must not fail in being written.
                let unmetered = &Ceilings { max_work: u64::MAX, max_response_bytes: usize::MAX, ..*ceilings };
                let request = run(&Job::request_from_json(method, request), unmetered)?;
                let response = self.answer(method, &library, request.into())?;
                run(&Job::response_to_json(method, response), unmetered)
            }
        })
    }

    /// Answers the playground's query about what lies near a shot.
    #[doc(hidden)]
    pub fn geometry(&self, query: &[u8]) -> Result<Vec<u8>, Error> {
        let library = self.library();
        library.ceilings.check_request(query.len())?;
        run(&Job::geometry(Arc::clone(&library), Bytes::copy_from_slice(query)), &library.ceilings)
    }

    fn library(&self) -> Arc<Library> {
        Arc::clone(&self.library.read().expect("nothing panics while it is locked"))
    }

    fn answer(&self, method: Method, library: &Arc<Library>, request: Bytes) -> Result<Vec<u8>, Error> {
        let ceilings = &library.ceilings;
        match method {
            Method::InterceptStream => answer_tick(&self.stream, Tick::open(request, ceilings)?, library),
            Method::TickWorld => {
                let open = || Mutex::new(World::new(ceilings.max_world_bytes, None));
                let full = || Reason::Overloaded.error("too many worlds are open (--max-worlds): close some");
                let (call, tick) =
                    match self.named_worlds.begin((), &request, ceilings, open, full, |_| false)? {
                        Begun::Tick(call, tick) => (call, *tick),
                        Begun::Answered(response) => return Ok(response),
                    };
                let (answer, mut response) = (answer_tick(&call.world, tick, library)?, Vec::new());
                self.named_worlds.finish(call, &answer, &mut response);
                Ok(response)
            }
            _ => run(&Job::new(method, Arc::clone(library), request)?, ceilings),
        }
    }
}

fn answer_tick(world: &Mutex<World>, tick: Tick, library: &Arc<Library>) -> Result<Vec<u8>, Error> {
    // A world knows for itself whether a panic has spoilt it.
    let mut world = world.lock().unwrap_or_else(PoisonError::into_inner);
    let (mut answer, _) = world.apply(DecodedTick::new(tick, Arc::clone(library)))?;
    while let Some((job, _)) = answer.next_job() {
        answer.record(catching_panics(|| run(&job, &library.ceilings)));
    }
    Ok(answer.into_response())
}

fn run(job: &Job, ceilings: &Ceilings) -> Result<Vec<u8>, Error> {
    let (mut output, work) =
        (Vec::with_capacity(USUAL_RESPONSE_BYTES), WorkBudget::new(ceilings.max_work, &|| None));
    loop {
        for part in 0..job.parts() {
            job.run(part, &work, &(), &mut output).map_err(|unanswered| match unanswered {
                Unanswered::Refused(refusal) => refusal.into(),
                Unanswered::Interrupted => ceilings.too_much_work(),
            })?;
            ceilings.check_response(output.len())?;
        }
        if !job.next_stage() {
            return Ok(output);
        }
    }
}

/// On WebAssembly a panic cannot be caught, and traps instead.
pub fn catching_panics<T>(task: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|_| Err(Error::panicked()))
}
