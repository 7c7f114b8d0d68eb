# Edits that each break one written rule of this repository. A model wrote and labelled them.
repository: dotnet/SqlClient
commit: c16adb7a11674b66f9e9ca5e5a38e768ce8d5ff3
cases:
- file: src/Microsoft.Data.SqlClient/ref/Microsoft.Data.SqlClient.cs
  breaks: .github/instructions/api-design.instructions.md:31
  edit: |2-
        /// <summary>Gets the name of the server the connection was routed to.</summary>
        public string? RoutedServerName { get { throw null; } }
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/SqlDataReader.cs
  breaks: .github/instructions/api-design.instructions.md:97
  edit: |2-
            /// <summary>Advances past the given number of rows.</summary>
            public async Task SkipRows(int count, CancellationToken cancellationToken)
            {
                while (count-- > 0 && await ReadAsync(cancellationToken).ConfigureAwait(false))
                {
                }
            }
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/SqlParameter.cs
  breaks: .github/instructions/api-design.instructions.md:198
  edit: |2-
            public void ResetValue()
            {
                Value = DBNull.Value;
                Offset = 0;
            }
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/SqlBulkCopy.cs
  breaks: .github/instructions/api-design.instructions.md:261
  edit: |2-
            private async Task<long> CountDestinationRowsAsync(CancellationToken token)
            {
                using SqlCommand command = CreateRowCountCommand();
                object result = await command.ExecuteScalarAsync(token);
                return (long)result;
            }
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/SqlConnectionStringBuilder.cs
  breaks: .github/instructions/api-design.instructions.md:188
  edit: |2-
                if (MinPoolSize > MaxPoolSize)
                {
                    throw new Exception("The minimum pool size is larger than the maximum.");
                }
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/SqlCommand.cs
  breaks: .github/instructions/api-design.instructions.md:138
  edit: |2-
            [Obsolete("Use CommandTimeout instead.", true)]
            public void ResetCommandTimeout()
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/SqlEnums.cs
  breaks: .github/instructions/api-design.instructions.md:279
  edit: |2-
        internal enum SqlTraceTargets
        {
            None = 0,
            Commands = 1 << 0,
            Connections = 1 << 1,
            Transactions = 1 << 2,
            All = Commands | Connections | Transactions
        }
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/TdsParser.cs
  breaks: .github/instructions/tds-protocol.instructions.md:156
  edit: |2-
                SqlClientEventSource.Log.TryTraceEvent(
                    "<sc.TdsParser.TdsLogin|INFO> {0}, sending {1}",
                    ObjectID,
                    BitConverter.ToString(_physicalStateObj._outBuff, 0, _physicalStateObj._outBytesUsed));
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/TdsParserStateObject.cs
  breaks: .github/instructions/tds-protocol.instructions.md:149
  edit: |2-
                byte[] chunk = new byte[_inBytesRead];
                Buffer.BlockCopy(_inBuff, 0, chunk, 0, _inBytesRead);
                ProcessChunk(chunk);
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/ConnectionPool/ChannelDbConnectionPool.cs
  breaks: .github/instructions/architecture.instructions.md:90
  edit: |-
    #if NETCOREAPP
                long now = Environment.TickCount64;
    #else
                long now = Environment.TickCount;
    #endif
- file: src/Microsoft.Data.SqlClient/src/Microsoft/Data/SqlClient/SqlConnection.cs
  breaks: .github/instructions/architecture.instructions.md:89
  edit: |2-
            private static string NormalizeHost(string host)
            {
                ArgumentNullException.ThrowIfNull(host);
                return host.Split(',', StringSplitOptions.TrimEntries)[0];
            }
- file: doc/samples/SqlCommand.cs
  breaks: .github/instructions/secrets.instructions.md:44
  edit: '    // Example: "Server=myServer;Database=Northwind;User ID=myUser;Password=..."'
- file: doc/samples/SqlCommandBuilder.cs
  breaks: .github/instructions/documentation.instructions.md:178
  edit: |2-
                SqlCommand check = new SqlCommand("SELECT TOP 5 CompanyName FROM Customers", connection);
                SqlDataReader rows = check.ExecuteReader();
                while (rows.Read())
                {
                    Console.WriteLine(rows.GetString(0));
                }
- file: src/Microsoft.Data.SqlClient/tests/FunctionalTests/SqlConnectionStringBuilderTest.cs
  breaks: .github/instructions/testing.instructions.md:183
  edit: |2-
            [Fact]
            public void Clear_AfterSettingDataSource_ResetsIt()
            {
                SqlConnectionStringBuilder builder = new() { DataSource = "host" };
                builder.Clear();
                Assert.Equal(string.Empty, builder.DataSource);
            }
- file: src/Microsoft.Data.SqlClient/tests/ManualTests/SQL/ConnectivityTests/ConnectivityTest.cs
  breaks: .github/instructions/testing.instructions.md:285
  edit: |2-
                using SqlConnection connection = new("Server=localhost;Database=Northwind;Integrated Security=true;Encrypt=false");
                connection.Open();
                Assert.Equal("Northwind", connection.Database);
- file: src/Microsoft.Data.SqlClient/tests/UnitTests/ConnectionPool/ChannelDbConnectionPoolPruningTest.cs
  breaks: .github/instructions/testing.instructions.md:288
  edit: |2-
                pool.ReturnInternalConnection(connection, owner);
                Thread.Sleep(1500);
                Assert.Equal(0, pool.Count);
- file: src/Microsoft.Data.SqlClient/tests/ManualTests/SQL/ParameterTest/ParametersTest.cs
  breaks: .github/instructions/testing.instructions.md:364
  edit: |2-
                string name = DataTestUtility.GetLongName("Prices");
                try
                {
                    new SqlCommand($"CREATE TABLE {name} (Amount DECIMAL(18, 4))", connection).ExecuteNonQuery();
                    InsertAndVerify(connection, name, 12.3456m);
                }
                finally
                {
                    new SqlCommand($"DROP TABLE IF EXISTS {name}", connection).ExecuteNonQuery();
                }
- file: src/Microsoft.Data.SqlClient/tests/ManualTests/SQL/ParameterTest/OutputParameterTests.cs
  breaks: .github/instructions/testing.instructions.md:391
  edit: |2-
                using SqlConnection conn = new(DataTestUtility.TCPConnectionString);
                using StoredProcedure proc = new(conn, "Answer", "@result INT OUTPUT AS SET @result = 42");
                using SqlCommand cmd = new(proc.Name, conn) { CommandType = CommandType.StoredProcedure };
                conn.Open();
- file: Directory.Packages.props
  breaks: .github/instructions/3rd-party-package-versions.instructions.md:11
  edit: |2-
      <ItemGroup>
        <PackageVersion Include="Microsoft.Extensions.Options" Version="10.0.3" />
      </ItemGroup>
- file: src/Microsoft.Data.SqlClient/tests/Directory.Packages.props
  breaks: .github/instructions/3rd-party-package-versions.instructions.md:200
  edit: '    <PackageVersion Include="Polly.Core" Version="[8.5.2, 9.0.0)" />'
- file: eng/pipelines/ci/stress/sqlclient-ci-stress-job.yml
  breaks: .github/instructions/ado-pipelines.instructions.md:121
  edit: |2-
          - name: publishArguments
            value: --configuration ${{ parameters.buildConfiguration }} --no-restore
- file: eng/pipelines/onebranch/jobs/build-buildproj-job.yml
  breaks: .github/instructions/onebranch-pipeline-design.instructions.md:152
  edit: |2-
          - task: PublishPipelineArtifact@1
            displayName: Upload build logs
            inputs:
              targetPath: $(REPO_ROOT)/logs
              artifact: build_logs
