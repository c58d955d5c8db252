-- `:SlangView [VIEW [FUNCTION]]` keeps a view of the current file live in a split.
vim.api.nvim_create_user_command("SlangView", function(command)
  local subject = table.concat(command.fargs, " ", 2)
  require("slanglens.view").show(command.fargs[1], subject ~= "" and subject or nil)
end, {
  nargs = "*",
  desc = "Show a live view of this Slang file",
  complete = function(prefix)
    return require("slanglens.view").complete(prefix)
  end,
})
