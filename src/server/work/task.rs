//! The work that is scheduled: the engine's jobs, and inflating a request.

use std::io::Read;

use bytes::Bytes;
use leadshot_engine::host::{Job, Refusal, Unanswered, WorkBudget, reading_work};
use leadshot_engine::{Error, Reason};

use crate::server::state::Server;

/// Bytes that a part usually writes.
pub const USUAL_OUTPUT: usize = 160;

/// It has stages and parts, as a [`Job`] does.
pub enum Task {
    Job(Job),
    /// A request in gzip.
    Inflate(Bytes),
}

impl From<Job> for Task {
    fn from(job: Job) -> Self {
        Self::Job(job)
    }
}

impl Task {
    pub fn parts(&self) -> usize {
        if let Self::Job(job) = self { job.parts() } else { 1 }
    }

    pub fn next_stage(&self) -> bool {
        matches!(self, Self::Job(job) if job.next_stage())
    }

    /// Holds its output to the limit on a response. Inflating has a limit of its own.
    pub fn check_output(&self, server: &Server, bytes: usize) -> Result<(), Error> {
        if let Self::Job(_) = self { server.ceilings.check_response(bytes) } else { Ok(()) }
    }

    #[inline]
    pub fn run(
        &self,
        part: usize,
        server: &Server,
        work: &WorkBudget<'_>,
        output: &mut Vec<u8>,
    ) -> Result<(), Unanswered> {
        match self {
            Self::Job(job) => job.run(part, work, &server.metrics, output),
            Self::Inflate(bytes) => {
                gunzip(bytes, server.ceilings.max_message_bytes, work).map(|inflated| output.extend(inflated))
            }
        }
    }
}

/// Stops as soon as there are more than `most` bytes, so that a small request cannot claim much memory.
fn gunzip(bytes: &[u8], most: usize, work: &WorkBudget<'_>) -> Result<Vec<u8>, Unanswered> {
    /// Bytes between two looks at the limit.
    const CHUNK: usize = 16 << 10;
    work.pay(reading_work(bytes.len()))?;
    let (mut decoder, mut inflated) = (flate2::read::MultiGzDecoder::new(bytes), Vec::new());
    loop {
        let read = (&mut decoder).take(CHUNK as u64).read_to_end(&mut inflated);
        let read = read.map_err(|error| {
            Refusal::new(Reason::Malformed, "", format_args!("is not valid gzip: {error}"))
        })?;
        work.pay(reading_work(read))?;
        if inflated.len() > most {
            let complaint =
                format_args!("inflates to more than the limit of {most} bytes (--max-message-bytes)");
            return Err(Refusal::new(Reason::TooLarge, "", complaint).into());
        } else if read < CHUNK {
            return Ok(inflated);
        }
    }
}
