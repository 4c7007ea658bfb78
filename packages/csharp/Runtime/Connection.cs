#nullable enable
using System;
using System.Globalization;
using System.Linq;
using System.Net.Http;
using System.Net.Security;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Leadshot
{
    /// <summary>The connection to a server's JSON route, and what every call on it carries.</summary>
    sealed class Connection : IDisposable
    {
        // Room for the server's default --max-response-bytes as text.
        public const int MaxResponseBytes = 128 << 20;
        // In base64, the start of a google.rpc.ErrorInfo whose reason is OVERLOADED.
        const string Overloaded = "CgpPVkVSTE9BREVE";

        readonly HttpClient http;
        readonly Uri url;
        readonly TimeSpan timeout;

        public Connection(string address, EngineOptions options)
        {
            if (!(options.Timeout > 0 && options.Timeout <= 3600)) throw new ArgumentException("Timeout must be above 0, and at most 3600 seconds.");
            string token = options.Token ?? "";
            if (token.Any(letter => letter is < ' ' or > '~')) throw new ArgumentException("Token must be printable ASCII, with no line break.");
            bool tls = options.CaCert != null || address.StartsWith("https://", StringComparison.Ordinal);
            url = new Uri($"{(tls ? "https" : "http")}://{address.Split("://").Last().TrimEnd('/')}/leadshot.v1.AimService/");
            timeout = TimeSpan.FromMilliseconds(Math.Ceiling(options.Timeout * 1000));

            RemoteCertificateValidationCallback? trust = options.CaCert == null ? null : new Authorities(options.CaCert, url.IdnHost).Trust;
            http = new HttpClient(NewHandler(trust)) { Timeout = Timeout.InfiniteTimeSpan, MaxResponseContentBufferSize = MaxResponseBytes };
            http.DefaultRequestHeaders.Add("connect-timeout-ms", timeout.TotalMilliseconds.ToString(CultureInfo.InvariantCulture));
            if (token != "") http.DefaultRequestHeaders.TryAddWithoutValidation("authorization", $"Bearer {token}");
        }

        /// <summary>The task never fails. It runs on the thread pool, since even beginning a call can block, and a body may be large.</summary>
        public Task<Reply> Call(string method, Func<string> body, string? world = null) => Task.Run(async () =>
        {
            using var deadline = new CancellationTokenSource(timeout);
            try
            {
                using var request = new HttpRequestMessage(HttpMethod.Post, new Uri(url, method)) { Content = new StringContent(body(), Encoding.UTF8, "application/json") };
                if (world != null) request.Headers.Add("leadshot-world", world);
                using HttpResponseMessage response = await http.SendAsync(request, deadline.Token);
                return Read(response, await response.Content.ReadAsStringAsync(), isTick: world != null);
            }
            // Each runtime has its own exceptions for a broken connection.
            catch (Exception error)
            {
                return deadline.IsCancellationRequested
                    ? new Reply(StatusCode.DeadlineExceeded, "the server did not answer in time")
                    : new Reply(StatusCode.Unavailable, error.GetBaseException().Message);
            }
        });

        public void Dispose() => http.Dispose();

        static HttpMessageHandler NewHandler(RemoteCertificateValidationCallback? trust) => MonoHandler.IsNeeded
            ? new MonoHandler(trust)
            : new HttpClientHandler { AllowAutoRedirect = false, ServerCertificateCustomValidationCallback = trust == null ? null : trust.Invoke };

        static Reply Read(HttpResponseMessage response, string text, bool isTick)
        {
            // A proxy with no server behind it answers with a page of its own.
            Json body = text.StartsWith('{') ? Json.Parse(text) : Json.Missing;
            if (response.IsSuccessStatusCode && (isTick ? body["tick"] : body).Exists) return new Reply(body);
            bool shed = body["details"].Items.Any(detail => detail["value"].Text.StartsWith(Overloaded, StringComparison.Ordinal));
            return Enum.TryParse(body["code"].Text.Replace("_", ""), ignoreCase: true, out StatusCode code)
                ? new Reply(new RequestError(code, body["message"].Text, BadRequest.Field(body))) { WasShed = shed }
                : new Reply(StatusCode.Unavailable, $"HTTP {(int)response.StatusCode}");
        }
    }
}
