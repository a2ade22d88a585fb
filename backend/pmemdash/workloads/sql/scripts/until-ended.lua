-- One of sysbench's own tests, which ends with its whole report once a file appears.
require(os.getenv("PMEMDASH_TEST"))

local transaction, end_file, looked_at = event, os.getenv("PMEMDASH_END_FILE"), 0

function event(...)
   local now = os.time()
   if now ~= looked_at then
      looked_at = now
      local file = io.open(end_file)
      if file then
         file:close()
         return true -- ends this thread
      end
   end
   return transaction(...)
end
