# Runs RSpec as its own program does, and writes the events of src/runners/cold/events.ts.
require 'rspec/core'

module TddAudit
  EVENTS = File.open(ENV.delete('TDD_EVENTS'), 'a').tap { |file| file.sync = true }
  PROCESS = Process.pid

  class << self
    attr_accessor :loading, :entered

    def write(event)
      EVENTS.puts(encode(event)) if Process.pid == PROCESS
    end

    def enter(file)
      write(type: 'enter', file: self.entered = file)
    end

    def test(example, status, error = nil)
      groups = example.example_group.parent_groups.reverse.map(&:description)
      # RSpec makes up a title for an example without one, from whichever matcher ran last.
      title = example.metadata[:description_args].empty? ? '' : example.description
      write(type: 'test', file: example.metadata[:rerun_file_path], order: example.metadata[:scoped_id],
            name: groups + [title], status: status, error: error && thrown(error))
    end

    def thrown(error)
      error = error.all_exceptions.first if error.respond_to?(:all_exceptions)
      kind = kind_of(error)
      message = kind == 'assertion' ? error.message : "#{error.class}: #{error.message}"
      { kind: kind, message: message, stack: Array(error.backtrace).first(50).join("\n") }
    end

    private

    def kind_of(error)
      return 'assertion' if error.class.name =~ /^RSpec::(Expectations|Mocks)::|Assertion|PendingExampleFixed/
      return 'syntax' if error.is_a?(SyntaxError)
      return 'timeout' if error.class.name == 'Timeout::Error'

      error.is_a?(NameError) || error.is_a?(LoadError) ? 'missing' : 'exception'
    end

    # To require `json` would hide that the project forgot to, and could clash with the version that it locks.
    def encode(value)
      case value
      when nil then 'null'
      when Array then "[#{value.map { |item| encode(item) }.join(',')}]"
      when Hash then "{#{value.map { |key, item| "#{encode(key)}:#{encode(item)}" }.join(',')}}"
      else
        text = value.to_s.dup.force_encoding('UTF-8').scrub
        "\"#{text.gsub(/["\\\x00-\x1f]/) { |character| format('\u%04x', character.ord) }}\""
      end
    end
  end

  module Loading
    def load(file, *)
      TddAudit.enter(TddAudit.loading = file)
      super
    end

    def load_spec_files
      super
      TddAudit.loading = nil
    end
  end

  module Reporting
    def notify_non_example_exception(error, context)
      if context =~ /loading/
        TddAudit.write(type: 'unloaded', file: TddAudit.loading, error: TddAudit.thrown(error))
      else
        TddAudit.write(type: 'hook', file: context =~ /:suite/ ? nil : TddAudit.entered, error: TddAudit.thrown(error))
      end
      super
    end

    def example_group_started(group)
      TddAudit.enter(group.metadata[:rerun_file_path])
      super
    end

    def example_passed(example)
      TddAudit.test(example, 'passed')
      super
    end

    def example_failed(example)
      TddAudit.test(example, 'failed', example.exception)
      super
    end

    def example_pending(example)
      TddAudit.test(example, 'skipped')
      super
    end
  end
end

RSpec::Core::Configuration.prepend(TddAudit::Loading)
RSpec::Core::Reporter.prepend(TddAudit::Reporting)
RSpec::Core::Runner.disable_autorun!
status = RSpec::Core::Runner.run(ARGV, $stderr, $stdout).to_i

# A focus or a tag left these out.
RSpec.world.all_examples.reject { |example| example.execution_result.status }.each do |example|
  TddAudit.test(example, 'skipped') if RSpec.world.filtered_examples[example.example_group].none?(example)
end
TddAudit.write(type: 'finished')
exit status
