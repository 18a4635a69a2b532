-- Sends prepared requests in turn for some seconds, then waits for every reply still owed.
-- wrk alone would drop those, which understates a slow server.
local ffi = require("ffi")
ffi.cdef("typedef struct { long seconds, micros; } moment; int gettimeofday(moment *, void *);")
local clock = ffi.new("moment")

local function now()
  ffi.C.gettimeofday(clock, nil)
  return tonumber(clock.seconds) + tonumber(clock.micros) / 1e6
end

local requests, busy, seconds, pattern, opening, matches = {}
local sent, right, began = -1, 0 -- wrk asks for one request that it does not send.

local function finish(report)
  print(report)
  os.exit(0)
end

function init(arguments)
  for request in io.open(arguments[1], "rb"):read("*a"):gmatch("%Z+") do
    table.insert(requests, request)
  end
  busy, seconds = tonumber(arguments[2]), tonumber(arguments[3])
  pattern, matches = "^" .. arguments[4], tonumber(arguments[5])
  -- Seeking the pattern's literal start is far cheaper, and wrk shares the cores with the server.
  opening = arguments[4]:match("^[^(%%]*")
end

function request()
  if sent <= 0 then began = now() end
  if now() - began < seconds then
    sent = sent + 1
    return requests[sent % #requests + 1]
  end
  busy = busy - 1
  if busy == 0 then finish(("counted %d %d %f"):format(sent, right, now() - began)) end
  return ""
end

function response(status, _, body)
  local agreeing, found, first = 0, 0
  local at = body:find(opening, 1, true)
  while at do
    local capture = body:match(pattern, at)
    if capture then
      first = first or capture
      found, agreeing = found + 1, agreeing + (capture == first and 1 or 0)
    end
    at = body:find(opening, at + 1, true)
  end
  if status >= 300 or found ~= matches or agreeing ~= found then
    finish(("a wrong reply: %d %s"):format(status, body:sub(1, 200)))
  end
  right = right + 1
end
