-- Every change to a job's state, each one atomic. ARGV is an operation's name, then its arguments.
-- A job is "waiting", "running" or "ended". A Celery message only invites a worker to claim a
-- job, so a lost message can be sent again and a doubled one does no harm.
-- Times come from this server's clock, so the other machines' clocks need not agree.

local PREFIX = 'lingxi:v1:'
local KEEP = 24 * 3600
local LEASE = 10
local TRIES = 3
local SWEEP_BATCH = 200
-- Lanes, served in this order. A worker runs one last try at a time, so that a job which kills
-- workers does not take the jobs that were batched with it down for a third time.
local LAST_TRY, POEM, SEARCH = 1, 2, 3

local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

local function key(...)
  return PREFIX .. table.concat({...}, ':')
end

local function write(command, name, ...)
  redis.call(command, name, ...)
  redis.call('EXPIRE', name, KEEP)
end

local function load(id)
  local job, fields = {id = id}, redis.call('HGETALL', key('job', id))
  for i = 1, #fields, 2 do job[fields[i]] = fields[i + 1] end
  return job
end

local function event(kind, fields)
  fields.v, fields.kind = 1, kind
  return cjson.encode(fields)
end

local function emit(id, text)
  write('XADD', key('events', id), '*', 'event', text)
  redis.call('PUBLISH', key('news'), id)
end

local function unlist(job)
  redis.call('ZREM', key('expiries'), job.id)
  redis.call('ZREM', key('leases'), job.id)
  for lane = LAST_TRY, SEARCH do redis.call('ZREM', key('waiting', lane), job.id) end
  if job.state == 'running' then redis.call('SREM', key('held', job.lane, job.worker), job.id) end
end

local function enqueue(job, lane, push)
  write('HSET', key('job', job.id), 'state', 'waiting', 'lane', lane)
  write('ZADD', key('waiting', lane), job.since, job.id)
  write('ZADD', key('expiries'), now + job.wait, job.id)
  write(push, key('queue', lane), job.message)
end

local function requeue(job, lane)
  unlist(job)
  enqueue(job, lane, 'RPUSH')
  emit(job.id, event('requeued', {}))
end

local function close(job, text)
  unlist(job)
  if job.state == 'waiting' then redis.call('LREM', key('queue', job.lane), -1, job.message) end
  redis.call('DEL', key('job', job.id))
  write('HSET', key('job', job.id), 'state', 'ended')
  emit(job.id, text)
end

local function fail(job, reason)
  close(job, event('failed', {reason = reason}))
end

local function owned(id, token)
  local job = load(id)
  return job.state == 'running' and job.token == token and job
end

-- How many more jobs of a lane a worker may take, given its limits.
local function room(lane, worker, jobs, searches)
  local most = ({1, jobs, searches})[tonumber(lane)]
  return most - redis.call('SCARD', key('held', lane, worker))
end

-- Send again the message of each of a lane's first jobs, if it was lost or declined.
local function offer(lane, count)
  if count < 1 then return end
  local ids = redis.call('ZRANGE', key('waiting', lane), 0, count - 1)
  for i = #ids, 1, -1 do
    local message = redis.call('HGET', key('job', ids[i]), 'message')
    if message and not redis.call('LPOS', key('queue', lane), message, 'RANK', -1) then
      write('RPUSH', key('queue', lane), message)
    end
  end
end

local function overdue(index)
  return redis.call('ZRANGE', key(index), '-inf', now, 'BYSCORE', 'LIMIT', 0, SWEEP_BATCH)
end

local function waiting_before(lane)
  local count = 0
  for earlier = LAST_TRY, lane - 1 do
    count = count + redis.call('ZCARD', key('waiting', earlier))
  end
  return count
end

local function recover(job)
  local tries = tonumber(job.tries)
  if job.state ~= 'running' then
    unlist(job)
  elseif tries >= TRIES then
    fail(job, 'crashed')
  else
    requeue(job, tries == TRIES - 1 and LAST_TRY or job.lane)
  end
end

-- A gap between sweeps may mean that Redis was away, when no live worker could renew a lease.
local function forgive_outage()
  local last = tonumber(redis.call('GET', key('swept'))) or 0
  write('SET', key('swept'), now)
  if now - last < LEASE / 2 then return end
  for _, id in ipairs(redis.call('ZRANGE', key('leases'), 0, -1)) do
    write('ZADD', key('leases'), now + LEASE, id)
  end
end

local operations = {}

-- For the front end.

function operations.submit(id, task, message, wait, most)
  if redis.call('EXISTS', key('job', id)) == 1 then return 'known' end
  if waiting_before(SEARCH + 1) >= tonumber(most) then return 'full' end
  write('HSET', key('job', id), 'message', message, 'wait', wait, 'since', now, 'tries', 0)
  enqueue(load(id), task == 'search' and SEARCH or POEM, 'LPUSH')
  return 'new'
end

function operations.read(id, after)
  local entries = redis.call('XRANGE', key('events', id), '(' .. after, '+')
  return {redis.call('HGET', key('job', id), 'state'), entries}
end

function operations.cancel(id)
  local job = load(id)
  if not job.state or job.state == 'ended' then return 0 end
  fail(job, 'cancelled')
  return 1
end

function operations.forget(id)
  operations.cancel(id)
  redis.call('DEL', key('job', id), key('events', id))
end

function operations.place(id)
  local job = load(id)
  if job.state ~= 'waiting' then return false end
  return waiting_before(job.lane) + redis.call('ZRANK', key('waiting', job.lane), id) + 1
end

function operations.status()
  local workers = {}
  for _, name in ipairs(redis.call('ZRANGE', key('workers'), now, '+inf', 'BYSCORE')) do
    workers[#workers + 1] = redis.call('GET', key('worker', name)) or nil
  end
  return {waiting_before(SEARCH + 1), redis.call('ZCARD', key('leases')), workers}
end

-- For both sides, about once a second.

function operations.sweep()
  forgive_outage()
  for _, id in ipairs(overdue('leases')) do recover(load(id)) end
  for _, id in ipairs(overdue('expiries')) do
    local job = load(id)
    if job.state == 'waiting' then fail(job, 'expired') else unlist(job) end
  end
end

-- For workers. The token names one run of a job: a run that lost its lease can write nothing.

function operations.claim(id, token, worker, jobs, searches)
  local job = load(id)
  if job.state ~= 'waiting' or room(job.lane, worker, jobs, searches) < 1 then return 0 end
  if (tonumber(redis.call('ZSCORE', key('expiries'), id)) or now) < now then
    fail(job, 'expired')
    return 0
  end
  unlist(job)
  write('HSET', key('job', id), 'state', 'running', 'token', token, 'worker', worker)
  write('SADD', key('held', job.lane, worker), id)
  write('ZADD', key('leases'), now + LEASE, id)
  emit(id, event('started', {attempt = redis.call('HINCRBY', key('job', id), 'tries', 1)}))
  return 1
end

function operations.renew(id, token, text)
  if not owned(id, token) then return 0 end
  write('ZADD', key('leases'), now + LEASE, id)
  if text ~= '' then emit(id, text) end
  return 1
end

function operations.finish(id, token, text, jobs, searches)
  local job = owned(id, token)
  if not job then return end
  close(job, text)
  -- The other lanes' jobs are declined while a worker has its fill of them.
  if tonumber(job.lane) ~= POEM then offer(job.lane, room(job.lane, job.worker, jobs, searches)) end
end

-- A worker that is asked to stop has not crashed, so this try is not counted.
function operations.hand_back(id, token)
  local job = owned(id, token)
  if not job then return end
  redis.call('HINCRBY', key('job', id), 'tries', -1)
  requeue(job, job.lane)
end

function operations.beat(worker, info, jobs, searches)
  redis.call('ZREMRANGEBYSCORE', key('workers'), '-inf', now)
  write('ZADD', key('workers'), now + LEASE, worker)
  redis.call('SET', key('worker', worker), info, 'EX', LEASE)
  for lane = LAST_TRY, SEARCH do offer(lane, room(lane, worker, jobs, searches)) end
end

function operations.leave(worker)
  redis.call('ZREM', key('workers'), worker)
  redis.call('DEL', key('worker', worker))
end

return operations[ARGV[1]](unpack(ARGV, 2))
