-- Every operation of the Redis journal, each of them atomic. redis.py says what the keys hold.
-- ARGV: the key prefix, the operation, its arguments as JSON, and for a commit the records.
local prefix, operation, args = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local log, tips, summaries = prefix .. 'log', prefix .. 'tips', prefix .. 'matches'
local meta, finished, with_anomalies = prefix .. 'meta', prefix .. 'finished', prefix .. 'anomalies'

local function id(position) return string.format('%d-1', position) end
local function positions_of(match_id) return prefix .. 'match:' .. match_id end
local function listing(status, sport) return prefix .. 'list:' .. status .. ':' .. sport end

-- An entry's fields are {'tag', tag, 'record', record}.
local function fields_at(position)
  local entry = redis.call('XRANGE', log, id(position), id(position))[1]
  return entry and entry[2] or {}
end

local function tag_at(position) return position > 0 and fields_at(position)[2] or '' end
local function has_callers_history() return tag_at(args.position) == args.tag end

-- Several documents go back as one JSON array, which the caller decodes in one step.
local function array(documents) return '[' .. table.concat(documents, ',') .. ']' end

local function records_at(positions)
  local records = {}
  for _, position in ipairs(positions) do records[#records + 1] = fields_at(position)[4] end
  return array(records)
end

local function records_after(position)
  local records = {}
  for i, entry in ipairs(redis.call('XRANGE', log, id(position + 1), '+', 'COUNT', args.page)) do
    records[i] = entry[2][4]
  end
  return array(records)
end

local function summaries_of(ids)
  local found = {}
  for _, match_id in ipairs(ids) do found[#found + 1] = redis.call('HGET', summaries, match_id) or nil end
  return array(found)
end

local function listed(statuses, sports, before, limit)
  local ids = {}
  for _, status in ipairs(statuses) do
    for _, sport in ipairs(sports) do
      local key = listing(status, sport)
      for _, match_id in ipairs(redis.call('ZREVRANGEBYSCORE', key, before, '-inf', 'LIMIT', 0, limit)) do
        ids[#ids + 1] = match_id
      end
    end
  end
  return summaries_of(ids)
end

local function relist(match_id, entry, position)
  local was = entry.status == 'live' and 'finished' or 'live'
  redis.call('ZREM', listing(was, entry.sport), match_id)
  local is_new = redis.call('ZADD', listing(entry.status, entry.sport), entry.start_order, match_id) == 1
  if entry.status == 'live' then
    redis.call('ZREM', finished, match_id)
  elseif is_new then
    redis.call('ZADD', finished, position, match_id)
    redis.call('ZREMRANGEBYRANK', finished, 0, -args.recently_finished - 1)
  end
  if entry.start_order > tonumber(redis.call('HGET', meta, 'last_start_order') or 0) then
    redis.call('HSET', meta, 'last_start_order', entry.start_order)
  end
end

local function holds(append)
  return (redis.call('HGET', tips, append.match_id) or '') == append.follows
    and (not append.roster_tag or (redis.call('HGET', meta, 'roster_tag') or '') == append.roster_tag)
end

local function store(append, position, first_body)
  for i, entry in ipairs(append.entries) do
    position = position + 1
    redis.call('XADD', log, id(position), 'tag', entry.tag, 'record', ARGV[first_body + i - 1])
    redis.call('RPUSH', positions_of(append.match_id), position)
    if entry.has_anomalies then
      redis.call('RPUSH', with_anomalies, position)
      redis.call('LTRIM', with_anomalies, -args.recent_anomalies, -1)
    end
    if entry.listing then
      redis.call('HSET', meta, 'format', args.format, 'roster_tag', entry.tag)
      relist(append.match_id, entry.listing, position)
    end
  end
  redis.call('HSET', tips, append.match_id, append.entries[#append.entries].tag)
  if append.summary then redis.call('HSET', summaries, append.match_id, append.summary) end
  return position
end

local operations = {}

-- Answers nil if the caller's history is lost. Otherwise: a page of the records that it lacks and, unless
-- it lacks more than that, whether each append was stored.
function operations.commit()
  if #args.appends == 0 then
    -- A primary that a failover has made a replica would answer with old news. Only a write shows it up.
    local answer = redis.pcall('DEL', prefix .. 'probe')
    if type(answer) == 'table' and answer.err:find('READONLY') then return answer end
  end
  if not has_callers_history() then return nil end
  local position = redis.call('XLEN', log)
  local missed = position > args.position and records_after(args.position) or '[]'
  if position > args.position + args.page then return {missed} end
  local outcomes, body = {}, 4
  for i, append in ipairs(args.appends) do
    outcomes[i] = holds(append) and 1 or 0
    if outcomes[i] == 1 then position = store(append, position, body) end
    body = body + #append.entries
  end
  return {missed, outcomes}
end

function operations.history()
  if not has_callers_history() then return nil end
  local positions = {}
  for _, position in ipairs(redis.call('LRANGE', positions_of(args.match_id), args.after, args.after + args.page - 1)) do
    if tonumber(position) <= args['until'] then positions[#positions + 1] = position end
  end
  return records_at(positions)
end

function operations.scan() return records_after(args.after) end

function operations.matches() return listed(args.statuses, args.sports, args.before, args.limit) end

function operations.overview()
  local position = redis.call('XLEN', log)
  local known = redis.call('HMGET', meta, 'format', 'roster_tag', 'last_start_order')
  return {
    tonumber(known[1] or 0), position, tag_at(position), known[2] or '', tonumber(known[3] or 0),
    listed({'live'}, args.sports, '+inf', -1),
    summaries_of(redis.call('ZRANGE', finished, 0, -1)),
    records_at(redis.call('LRANGE', with_anomalies, 0, -1)),
  }
end

return operations[operation]()
