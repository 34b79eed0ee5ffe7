# Writes the events of src/runners/cold/events.ts.
defmodule TddAudit.Formatter do
  use GenServer

  def init(_options), do: {:ok, System.fetch_env!("TDD_EVENTS")}

  def handle_cast(event, path) do
    for line <- describe(event), do: File.write!(path, [encode(line), ?\n], [:append])
    {:noreply, path}
  end

  defp describe({:test_started, test}), do: [%{type: "enter", file: test.tags.file}]
  defp describe({:suite_finished, _times}), do: [%{type: "finished"}]

  defp describe({:test_finished, %{tags: tags} = test}) do
    {status, error} = outcome(test.state)
    group = List.wrap(tags[:describe])
    title = String.replace_prefix("#{test.name}", Enum.join([tags.test_type | group], " ") <> " ", "")
    name = [inspect(test.module) | group] ++ [title]
    [%{type: "test", file: tags.file, order: "#{tags.line} #{title}", name: name, status: status, error: error}]
  end

  defp describe(_event), do: []

  defp outcome(nil), do: {"passed", nil}
  defp outcome({:failed, [failure | _]}), do: {"failed", thrown(failure)}
  # `setup_all` failed.
  defp outcome({:invalid, module}), do: outcome(module.state)
  defp outcome(_skipped), do: {"skipped", nil}

  defp thrown({class, reason, stack}) do
    message = Exception.format_banner(class, reason, stack)
    %{kind: kind(reason), message: message, stack: Exception.format_stacktrace(stack)}
  end

  defp kind(%ExUnit.AssertionError{}), do: "assertion"
  defp kind(%ExUnit.MultiError{}), do: "assertion"
  defp kind(%ExUnit.TimeoutError{}), do: "timeout"
  defp kind(%UndefinedFunctionError{}), do: "missing"
  defp kind(_reason), do: "exception"

  # Elixir has had JSON only since 1.18.
  defp encode(nil), do: "null"
  defp encode(list) when is_list(list), do: "[#{Enum.map_join(list, ",", &encode/1)}]"
  defp encode(%{} = map), do: "{#{Enum.map_join(map, ",", fn {key, item} -> "\"#{key}\":#{encode(item)}" end)}}"
  defp encode(text), do: [?", for(<<byte <- text>>, do: escape(byte)), ?"] |> IO.iodata_to_binary()

  defp escape(byte) when byte < 32 or byte in [?", ?\\], do: "\\u00" <> Base.encode16(<<byte>>)
  defp escape(byte), do: byte
end
